from bodyaware_studio.generators.points import REGION_OF_AXIS, as_each_region_reads  # noqa: F401 - delete this file once unused
