"""Any number of peaks on a baseline, found with no starting values."""
