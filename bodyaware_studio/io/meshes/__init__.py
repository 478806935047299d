"""One reader for each mesh format. Their errors leave the file to be named by `meshes.read_mesh`."""
