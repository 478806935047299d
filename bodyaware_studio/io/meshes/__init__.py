"""Readers and writers for the mesh formats: glTF, OBJ, PLY, STL and 3MF."""
