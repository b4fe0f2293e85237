"""Pasted tables, files and frames: cut into blocks, one of which is read."""
