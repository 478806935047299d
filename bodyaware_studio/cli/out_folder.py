"""Writes into the `--out` folder, so that nothing is ever replaced and files that share a name belong together.

A name is free for a set of files if every existing file with that name, of any kind or format, holds exactly what
this run would write. Otherwise the next of NAME_2, NAME_3... is tried. Since content decides, no list of
options or of earlier runs is kept, and a file that the user has edited is never overwritten.
"""

import itertools
import os
import re
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bodyaware_studio.cli.failures import Failure, attempt
from bodyaware_studio.errors import ExportError
from bodyaware_studio.io.scratch import scratch_folder
from bodyaware_studio.reporting.exports.kinds import out_folder_endings, suffix_for

Writer = Callable[[Path], None]
Files = dict[str, str]  # paths by kind


@dataclass(frozen=True, eq=False)
class FileSet:
    """The files of one body, chair or sit. Each is named OWNER + `stem` + `-KIND.FORMAT`."""

    stem: str
    writers: Mapping[str, Writer]  # by kind, for every file that could be written
    wanted: Sequence[str]


class OutFolder:
    def __init__(self, path: Path, mesh_format: str) -> None:
        self._path, self._format = path, mesh_format
        self._numbers: dict[str, int] = {}

    def place(self, owner: str, sets: Sequence[FileSet]) -> tuple[str, list[Files]]:
        """Write the sets under the first free name for `owner`, a person or a chair. Return it, and their files."""
        try:
            with scratch_folder(self._path) as scratch:
                drafts = [_Drafts(scratch / str(number), each) for number, each in enumerate(sets)]
                # A name that was found to be taken is not tried again for this owner's later files.
                for number in itertools.count(self._numbers.get(owner, 1)):
                    name = f"{owner}_{number}" if number > 1 else owner
                    stems = [self._path / (name + each.stem) for each in sets]
                    if all(map(_Drafts.agree_with, drafts, stems)):
                        # Every file is written before any is moved in, so that a full disk leaves no partial set.
                        wanted = [self._write_wanted(owner, each) for each in drafts]
                        if all(map(_move_in, wanted, stems)):
                            break
        except (OSError, ExportError) as error:
            cause = error.__cause__ or error
            raise ExportError(
                f"The files of {owner} could not be written in {self._path}: {getattr(cause, 'strerror', cause)}."
            ) from error
        self._numbers[owner] = number
        return name, [
            {kind: f"{stem}{draft.name}" for kind, draft in each.items()}
            for stem, each in zip(stems, wanted, strict=True)
        ]

    def _write_wanted(self, owner: str, drafts: "_Drafts") -> dict[str, Path]:
        found = {}
        for kind in drafts.files.wanted:
            draft = drafts.get(kind, suffix_for(kind, self._format))
            if isinstance(draft, Failure):
                draft.report(owner + drafts.files.stem)
            else:
                found[kind] = draft
        return found


class _Drafts:
    """A set's files in a scratch folder, each written when it is first needed."""

    def __init__(self, folder: Path, files: FileSet) -> None:
        folder.mkdir()
        self._folder, self.files = folder, files

    def get(self, kind: str, suffix: str) -> Path | Failure:
        draft = self._folder / out_folder_endings()[kind, suffix]
        if not draft.exists() and (failure := attempt(f"no {kind} could be made", self.files.writers[kind], draft)):
            return failure
        return draft

    def agree_with(self, stem: Path) -> bool:
        """Check that every existing file with this stem has the content that would be written now."""
        for (kind, suffix), ending in out_folder_endings().items():
            if os.path.lexists(path := Path(f"{stem}{ending}")):
                draft = self.get(kind, suffix) if kind in self.files.writers else None
                if not (isinstance(draft, Path) and _content(path) == _content(draft)):
                    return False
        return True


def _content(path: Path) -> object:
    """Return a file's content without a 3MF file's random identifiers, or None if it cannot be read."""
    try:
        if not path.is_file():
            return None
        if path.suffix != ".3mf":
            return path.read_bytes()
        with zipfile.ZipFile(path) as archive:
            return {name: re.sub(rb'UUID="[^"]*"', b"", archive.read(name)) for name in archive.namelist()}
    except Exception:  # zipfile and zlib each have their own errors
        return None


def _move_in(drafts: Mapping[str, Path], stem: Path) -> bool:
    """Move the files into place. Return False if another process has just taken the name."""
    for draft in drafts.values():
        path = Path(f"{stem}{draft.name}")
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            if _content(path) != _content(draft):
                return False
        else:
            draft.replace(path)
    return True
