"""Lists and table columns alike become a Dataset here, observation by observation."""
