"""Reads and writes poses, including frames of motion capture."""
