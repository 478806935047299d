# From the clone: .venv/bin/pip install pyinstaller && .venv/bin/pyinstaller packaging/bundle.spec
import shutil
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

here = Path(SPECPATH)
root = here.parent
icon = str(root / "resources" / "icon.png")
sys.path.insert(0, str(root))
reported = ("torch", "numpy", "numba", "trimesh", "manifold3d", "PySide6-Essentials", "pyvista", "vtk")

analysis = Analysis(
    [str(root / "bodyaware_studio" / "__main__.py")],
    pathex=[str(root)],
    datas=[(str(root / "resources"), "resources"), *(entry for name in reported for entry in copy_metadata(name))],
    hiddenimports=[
        *collect_submodules("bodyaware_studio"),
        *collect_submodules("pyvista", lambda name: ".examples" not in name and ".trame" not in name),
        *collect_submodules("vtkmodules", lambda name: name.split(".")[-1].startswith(("vtkCommon", "vtkFilters", "vtkRendering", "vtkInteraction"))),
    ],
    # smplx has a non-commercial licence; OCP and pxr are extras; the others serve only training and development.
    excludes=["smplx", "OCP", "pxr", "anny", "warp", "pytetwild", "distributed", "dask", "triton", "mypy", "pytest", "tkinter"],
    # numba keys its cache on the source files, so they must be there.
    module_collection_mode={"bodyaware_studio": "py"},
)
# macOS runs a console program's app in the background, with no Dock icon, menu bar or keyboard focus. Windows
# needs the console for the commands' output, and hides it when the program is double-clicked.
console = {"console": False} if sys.platform == "darwin" else {"console": True, "hide_console": "hide-early"}
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="bodyaware-studio", icon=icon, **console)
bundle = COLLECT(program, analysis.binaries, analysis.datas, name="bodyaware-studio")
for path in (icon, root / "LICENSE", root / "THIRD_PARTY_NOTICES.md", here / "bodyaware-studio.desktop", here / "install-launcher.sh"):
    shutil.copy(path, Path(DISTPATH) / "bodyaware-studio")
if sys.platform == "darwin":
    BUNDLE(bundle, name="Body-Aware Studio.app", icon=icon)
