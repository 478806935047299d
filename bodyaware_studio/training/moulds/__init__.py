"""The moulded corpus, from which the `implicit` and `points` generators learn."""
