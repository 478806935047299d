"""Checks, before any work is done, that each output can be written and would replace nothing that the run needs."""

import tempfile
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from bodyaware_studio.errors import ExportError, InputError
from bodyaware_studio.io.atomic import make_folder, real_path, reason_not_to_replace
from bodyaware_studio.reporting.exports.kinds import RANKING_FORMATS, check_ending, out_folder_endings

_PICTURES = ("png", "jpg", "jpeg")
# The options that name one file to write, with the endings that each takes.
_NAMED_OUTPUTS = {"ranking": RANKING_FORMATS, "sheet": _PICTURES, "set_picture": _PICTURES}
_OUTPUTS = ("out", *_NAMED_OUTPUTS)


def writes_files(arguments: Namespace) -> bool:
    return any(getattr(arguments, option, None) for option in _OUTPUTS)


def prepare_destinations(arguments: Namespace) -> None:
    """Check the files that options name, and then create the `--out` folder."""
    out = arguments.out and real_path(arguments.out)
    named = {option: path for option in _NAMED_OUTPUTS if (path := getattr(arguments, option, None))}
    for option, path in named.items():
        if problem := _name_clash(path, arguments, option) or _why_unwritable(path, out):
            raise InputError(f"--{option.replace('_', '-')} {path}: {problem}.")
        check_ending(path, _NAMED_OUTPUTS[option])
    if len({*map(real_path, named.values())}) < len(named):
        raise InputError("--sheet and --set-picture name the same file.")
    if out:
        make_folder(arguments.out)
    for folder in filter(None, [arguments.out, *(real_path(path).parent for path in named.values())]):
        try:
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            raise ExportError(f"Nothing can be written in the folder {folder}: {error.strerror}.") from error


def _name_clash(path: Path, arguments: Namespace, option: str) -> str:
    """Say which other argument names the same file, if any. Every argument is searched, even a new one."""
    for other, value in vars(arguments).items():
        for word in value if isinstance(value, list) else [value]:
            if other != option and isinstance(word, str | Path):
                with suppress(OSError):  # most words are not files
                    if real_path(path).samefile(word) and Path(word).is_file():
                        role = f"--{other.replace('_', '-')}" if other in _OUTPUTS else "the input"
                        return f"it would overwrite {role} {word}"
    return ""


def _why_unwritable(path: Path, out: Path | None) -> str:
    """Return the reason that this file cannot be written, or an empty string."""

    def will_be_folder(candidate: Path) -> bool:
        return candidate.is_dir() or (out is not None and out.is_relative_to(real_path(candidate)))

    if will_be_folder(path):
        return "it is a folder; name a file"
    if not will_be_folder(path.parent):
        return f"there is no folder {path.parent}"
    if obstacle := reason_not_to_replace(path):
        return obstacle
    if real_path(path.parent) == out and path.name.lower().endswith(tuple(out_folder_endings().values())):
        return "such names in the --out folder are kept for the exports"
    return ""
