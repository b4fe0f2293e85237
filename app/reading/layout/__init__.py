"""Where the tables lie in a grid: it is cut into sections, which are read and joined."""
