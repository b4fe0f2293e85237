"""Text to a grid of cells, whatever separates them."""
