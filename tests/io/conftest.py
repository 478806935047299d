import pytest

from bodyaware_studio.io.people.reader import read_people


@pytest.fixture
def read(tmp_path):
    """A function that saves a people file and reads it back. The remarks are left in its `remarks`."""

    def read(content, suffix="csv", **options):
        path = tmp_path / f"people.{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        read.remarks = []
        people = read_people(path, read.remarks.append, **options)
        return [(each.name, each.sex, pytest.approx(each.entered, rel=1e-4)) for each in people]

    return read
