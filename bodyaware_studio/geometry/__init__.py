"""Meshes, sections and distances. Knows no body and no chair."""
