"""Imports a chair from a program or a mesh, and works out the mesh's units, up axis and front."""
