from .tables.reader import read_table as read_table
