import pytest

from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.io.meshes.formats import write_mesh


@pytest.fixture
def chair_file(tmp_path):
    write_mesh(tmp_path / "oak.obj", plain_chair(0.44, 0.42, back_angle=100).surface)
    return "oak.obj"


@pytest.fixture
def contents(tmp_path):
    """Gives every file in the working folder as it is now."""
    return lambda: {
        str(path.relative_to(tmp_path)): path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()
    }
