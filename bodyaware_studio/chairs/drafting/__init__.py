"""Turns a blueprint into parts and joints, as a chairmaker would. `chair.draft` is the entry point."""
