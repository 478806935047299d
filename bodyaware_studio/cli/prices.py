"""The `prices` command."""

import logging
from argparse import Namespace

from bodyaware_studio.io.price_lists import write_price_list

_log = logging.getLogger(__name__)


def run(arguments: Namespace) -> None:
    write_price_list(arguments.file, arguments.inches)
    _log.info("Wrote %s. Fill in the prices that you need, and pass it with --prices.", arguments.file)
