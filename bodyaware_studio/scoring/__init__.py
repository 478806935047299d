"""Judges a sit: pressure, discomfort, the chair paper's losses, fit rules and tipping."""
