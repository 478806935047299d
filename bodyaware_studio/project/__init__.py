"""A project: its document, its undo history, the results computed from it, and its saved format."""
