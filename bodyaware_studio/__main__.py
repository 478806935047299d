"""Runs the command line, as `python -m bodyaware_studio`."""

import sys

from bodyaware_studio.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
