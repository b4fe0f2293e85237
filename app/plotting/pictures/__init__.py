"""What each plot of a result holds, as plain data."""
