"""Changes the main dimensions of any chair's mesh, and keeps its parts straight, joined and as thick as they were."""
