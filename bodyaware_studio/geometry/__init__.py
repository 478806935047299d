"""Meshes, sections, rays and distances, independent of bodies and chairs."""
