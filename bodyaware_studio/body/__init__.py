"""From measurements to a rigged body in SMPL's layout."""
