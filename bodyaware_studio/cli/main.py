"""The entry point: runs a command, and turns errors into one message and an exit status."""

import gc
import importlib
import logging
import multiprocessing
import sys
from types import ModuleType

from bodyaware_studio.cli.arguments import parse
from bodyaware_studio.cli.destinations import writes_files
from bodyaware_studio.cli.standard_output import ReaderGone, guarded_output
from bodyaware_studio.errors import InputError, ResourceError, StudioError


def _import_and_freeze(name: str) -> ModuleType:
    """Import a module and exempt its objects from garbage collection, which saves over a second in all."""
    gc.disable()
    module = importlib.import_module(name)
    gc.freeze()
    gc.enable()
    return module


def main(words: list[str] | None = None) -> int:
    multiprocessing.freeze_support()
    log = logging.getLogger("bodyaware_studio")
    log.handlers = [logging.StreamHandler()]
    log.setLevel(logging.INFO)
    try:
        with guarded_output() as output:
            arguments = parse(sys.argv[1:] if words is None else words)
            if arguments.command is None:
                raise InputError("name a command (see `bodyaware-studio --help`)")
            output.outlives_reader = writes_files(arguments)
            load = _import_and_freeze if words is None else importlib.import_module  # leave a caller's heap alone
            return int(load(f"bodyaware_studio.cli.{arguments.command.replace('-', '_')}").run(arguments) or 0)
    except (StudioError, OSError) as error:  # an OSError can come from a library's cache on a full disk
        print(f"bodyaware-studio: {error}", file=sys.stderr)
        return 1 if isinstance(error, ResourceError) else 2
    except KeyboardInterrupt:
        print("bodyaware-studio: stopped.", file=sys.stderr)
        return 130
    except ReaderGone:
        return 0
