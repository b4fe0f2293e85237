"""Lists, text, files and frames, each opened as a Table."""
