"""Draws chairs, sitters and pressure maps, for the 3D view and for files. Nothing here imports Qt."""
