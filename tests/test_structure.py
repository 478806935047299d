import ast
import subprocess
import sys
import warnings
from collections import Counter
from pathlib import Path

import pytest

import bodyaware_studio

SOURCES = sorted(Path(bodyaware_studio.__file__).parent.rglob("*.py"))


def test_no_public_class_name_has_two_meanings():
    statements = [each for path in SOURCES for each in ast.parse(path.read_bytes()).body]
    names = Counter(each.name for each in statements if isinstance(each, ast.ClassDef))
    assert len(names) > 200 and not [name for name, count in names.items() if count > 1 and not name.startswith("_")]


def test_a_warning_from_our_own_code_is_an_error():
    with pytest.raises(RuntimeWarning):
        warnings.warn_explicit("divide by zero", RuntimeWarning, "seat.py", 1, "bodyaware_studio.chairs.seat")


def test_the_window_starts_without_torch():
    code = "import sys, bodyaware_studio.ui.window; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
