"""What each plot of a result holds, as plain marks. `plots.py` chooses among them."""
