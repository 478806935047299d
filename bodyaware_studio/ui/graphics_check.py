"""Tries Qt and OpenGL in a process of their own, since without them either one aborts the program."""

import contextlib
import multiprocessing
import os
import sys
from multiprocessing.connection import Connection

_TIMEOUT_S = 60
_GL_RENDERER = 0x1F01
_NO_OPENGL = "The window needs OpenGL 3.2. Update the graphics driver; on Debian or Ubuntu, install libgl1-mesa-dri."
_NO_DISPLAY = "There is no display for the window. Start it from a desktop, or under xvfb-run."
_NO_QT = (
    "Qt could not open the display. Check DISPLAY, and run `python run.py doctor` from the clone to "
    "install Qt's system libraries."
)
_COMMANDS_STILL_WORK = "The body, sit and design commands work without it."


def _probe(answer: Connection) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    from PySide6.QtGui import QGuiApplication, QOffscreenSurface, QOpenGLContext, QSurfaceFormat

    application, wanted = QGuiApplication([]), QSurfaceFormat()
    answer.send("Qt")
    wanted.setVersion(3, 2)
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    surface, context = QOffscreenSurface(), QOpenGLContext(application)
    surface.create()
    context.setFormat(wanted)
    if context.create() and context.makeCurrent(surface) and context.format().version() >= (3, 2):
        answer.send(str(context.functions().glGetString(_GL_RENDERER)))
    os._exit(0)


class GraphicsCheck:
    """A check of Qt and OpenGL, which starts in the background as soon as it is made."""

    def __init__(self) -> None:
        self._answers, sender = multiprocessing.Pipe(duplex=False)
        self._process = multiprocessing.get_context("spawn").Process(target=_probe, args=(sender,), daemon=True)
        self._process.start()
        self.renderer = ""

    def problem(self) -> str:
        """Wait for the check. Return what stops the window from opening and what to do about it, or ""."""
        self._process.join(_TIMEOUT_S)
        answers = []
        with contextlib.suppress(EOFError, BrokenPipeError):  # the end of the answers; Windows raises the latter
            while self._answers.poll():
                answers.append(self._answers.recv())
        if len(answers) == 2:
            self.renderer = answers[1]
            return ""
        if answers:
            return f"{_NO_OPENGL} {_COMMANDS_STILL_WORK}"
        has_display = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        return f"{_NO_QT if has_display else _NO_DISPLAY} {_COMMANDS_STILL_WORK}"
