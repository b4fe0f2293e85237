"""The x and y fields: typed lists, sequences and arrays."""
