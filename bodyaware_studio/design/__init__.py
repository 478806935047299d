"""Turns a request into chairs: conditioning, refining, carving, and fitting groups and sets."""
