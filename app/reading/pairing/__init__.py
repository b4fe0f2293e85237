"""Lists and table columns alike become a Dataset here, reading by reading."""
