"""Starts the Qt application."""

import ctypes
import gc
import platform
import signal
import sys
from pathlib import Path

from bodyaware_studio.errors import StudioError
from bodyaware_studio.shipped import resource_folder
from bodyaware_studio.ui.graphics_check import GraphicsCheck

_COLLECT_EVERY_MS = 500
_MALLOC_OPTIONS = {-3: 1 << 20, -8: 2}  # M_MMAP_THRESHOLD in bytes, and M_ARENA_MAX
_SWITCH_INTERVAL_S = 0.001  # the GUI thread may wait this long for the GIL after each call that releases it


def keep_triton_out() -> None:
    """Block the import of triton, which comes with PyPI's Linux torch and whose LLVM crashes beside Mesa's."""
    sys.modules.setdefault("triton", None)  # type: ignore[arg-type]


def _limit_malloc_heaps() -> None:
    """Stop glibc from keeping a heap for each thread, and from fragmenting those heaps with large arrays."""
    if platform.libc_ver()[0] == "glibc":
        for option, value in _MALLOC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, value)


def open_window(project: Path | None) -> int:
    """Run the application until its window closes, and return the exit status."""
    keep_triton_out()
    _limit_malloc_heaps()
    graphics = GraphicsCheck()
    try:
        from PySide6.QtCore import Qt, QTimer
        from PySide6.QtGui import QIcon
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise StudioError(graphics.problem() or f"Qt could not be loaded: {error}") from error
    from bodyaware_studio.ui.window import MainWindow

    if problem := graphics.problem():
        raise StudioError(problem)
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    application = QApplication(sys.argv[:1])
    application.setOrganizationName("bodyaware-studio")
    application.setApplicationName("bodyaware-studio")
    application.setDesktopFileName("bodyaware-studio")
    application.setWindowIcon(QIcon(str(resource_folder() / "icon.png")))
    window = MainWindow(project)
    window.show()

    # Automatic collection could destroy Qt objects on a worker thread. The timer also lets Python see Ctrl+C.
    gc.disable()
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    collector = QTimer(application, interval=_COLLECT_EVERY_MS)
    collector.timeout.connect(window.session.collect_garbage)
    collector.start()
    signal.signal(signal.SIGINT, lambda *_: application.exit(130))
    status = application.exec()
    window.shut_down()
    return status
