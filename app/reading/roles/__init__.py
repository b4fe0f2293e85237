"""The role of each of a table's columns: as the user chose, or else as the values suggest."""
