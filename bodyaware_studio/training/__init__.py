"""Rebuilds every trained file under `resources/`, as docs/guides/training.md describes."""
