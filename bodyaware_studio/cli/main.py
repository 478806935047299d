"""The entry point: runs a command, and turns errors into one message and an exit status."""

import importlib
import io
import logging
import multiprocessing
import os
import sys

from bodyaware_studio.cli.arguments import parse
from bodyaware_studio.errors import InputError, ResourceError, StudioError


def main(words: list[str] | None = None) -> int:
    multiprocessing.freeze_support()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    log = logging.getLogger("bodyaware_studio")
    log.handlers, log.level = [logging.StreamHandler()], logging.INFO
    try:
        arguments = parse(sys.argv[1:] if words is None else words)
        if arguments.command is None:
            raise InputError("name a command (see `bodyaware-studio --help`)")
        return int(importlib.import_module(f"bodyaware_studio.cli.{arguments.command}").run(arguments) or 0)
    except StudioError as error:
        print(f"bodyaware-studio: {error}", file=sys.stderr)
        return 1 if isinstance(error, ResourceError) else 2
    except KeyboardInterrupt:
        print("bodyaware-studio: stopped.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
