"""Builds a rigged body, in SMPL's layout, from a person's measurements."""
