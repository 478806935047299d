"""Chairs: the procedural corpus, the generators and their conditioning. Knows no body."""
