"""One model fitted to each of several groups, and the tests of whether they differ."""
