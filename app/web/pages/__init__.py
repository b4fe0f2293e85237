"""Each page: the steps that answer it, and the views that its templates read."""
