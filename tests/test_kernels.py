import shutil
import subprocess
import sys
from pathlib import Path

import bodyaware_studio


def test_a_cached_kernel_follows_a_change_in_another_file(tmp_path):
    (package := tmp_path / "bodyaware_studio").mkdir()
    for name in ("__init__.py", "arrays.py"):
        shutil.copy(Path(bodyaware_studio.__file__).with_name(name), package)
    header = "from bodyaware_studio.arrays import kernel\n"
    (package / "callee.py").write_text(
        f"{header}from bodyaware_studio import laws\n@kernel\ndef pull(): return laws.GRAVITY\n"
    )
    (package / "caller.py").write_text(
        f"{header}from bodyaware_studio.callee import (\n    pull,\n)\n@kernel\ndef weight(): return 2 * pull()\n"
    )
    script = "from bodyaware_studio.caller import weight; print(weight(), len(weight.stats.cache_hits))"
    printed = []
    for gravity in (10, 10, 4):
        (package / "laws.py").write_text(f"GRAVITY = {gravity}\n")
        printed.append(subprocess.check_output([sys.executable, "-B", "-c", script], cwd=tmp_path, text=True).split())
    assert printed == [["20", "0"], ["20", "1"], ["8", "0"]]
