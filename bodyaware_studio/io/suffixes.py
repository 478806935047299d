"""The suffixes of chair files, kept apart from the readers so that menus and --help need no heavy import."""

MESH_FORMATS = ("glb", "obj", "ply", "stl", "3mf")
READ_FORMATS = (*MESH_FORMATS, "gltf", "dae", "usdz", "step", "stp")
PROGRAM_SUFFIX = "txt"
