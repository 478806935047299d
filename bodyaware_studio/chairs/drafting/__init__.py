"""Turns a blueprint into parts and joints, as a chairmaker would."""
