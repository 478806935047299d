from bodyaware_studio.geometry.outlines import Edges  # noqa: F401 - delete this file once unused
