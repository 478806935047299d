"""The window's panels. Each edits the session's document and shows its results."""
