"""Fit several models to the same data, rank them, and test those that contain one another."""
