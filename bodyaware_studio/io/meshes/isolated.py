"""Runs a reader in a child process, for the native libraries that a damaged file can crash or keep busy for ever.

They also print to standard output, which is kept for records.
"""

import os
import pickle
import pkgutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from bodyaware_studio.errors import InputError
from bodyaware_studio.io.meshes.common import MeshFile

TIME_LIMIT_S, _MEMORY_LIMIT_BYTES = 120, 6 * 2**30
_RESULT = "result"


def read_in_child(reader: str, content: bytes) -> MeshFile:
    """Call `reader`, named as "module:function", with a file's content and an empty folder that it may use."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            finished = subprocess.run(
                [sys.executable, "-P", "-m", __name__, reader, folder],
                input=content,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                timeout=TIME_LIMIT_S,
            )
        except subprocess.TimeoutExpired as error:
            raise InputError(
                f"reading it took over {TIME_LIMIT_S} s, which is the limit. Export the chair alone, as GLB or STL."
            ) from error
        if finished.returncode:
            raise ChildProcessError(finished.stderr[-2000:].decode(errors="replace"))
        result = pickle.loads((Path(folder) / _RESULT).read_bytes())  # the child made this, and the user's file did not
    if isinstance(result, str):
        raise InputError(result)
    assert isinstance(result, MeshFile)
    return result


def _main(reader: str, folder: Path) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # the limit may be lower already
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_LIMIT_BYTES, _MEMORY_LIMIT_BYTES))
    try:
        result = pkgutil.resolve_name(reader)(sys.stdin.buffer.read(), folder)
    except InputError as error:
        result = str(error)
    except ImportError as error:
        result = f"the library that reads it does not load ({error})."
    except MemoryError:
        result = "reading it takes too much memory. Export the chair alone, as GLB or STL."
    (folder / _RESULT).write_bytes(pickle.dumps(result))


if __name__ == "__main__":
    _main(sys.argv[1], Path(sys.argv[2]))
