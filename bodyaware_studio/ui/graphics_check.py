"""Tries Qt and OpenGL in a process of their own, since without them either one aborts the program."""

import contextlib
import multiprocessing
import os
import sys
from multiprocessing.connection import Connection

_PATIENCE_SECONDS = 60
_GL_RENDERER = 0x1F01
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
    """Starts at once; `problem` waits for the answer."""

    def __init__(self) -> None:
        self._answers, sender = multiprocessing.Pipe(duplex=False)
        self._process = multiprocessing.get_context("spawn").Process(target=_probe, args=(sender,), daemon=True)
        self._process.start()
        self.renderer = ""

    def problem(self) -> str:
        """What stops the window and what to do about it, or nothing."""
        self._process.join(_PATIENCE_SECONDS)
        answers = []
        with contextlib.suppress(EOFError, BrokenPipeError):  # the end of the answers; Windows raises the latter
            while self._answers.poll():
                answers.append(self._answers.recv())
        if len(answers) == 2:
            self.renderer = answers[1]
            return ""
        if answers:
            return (
                "The window needs OpenGL 3.2. Update the graphics driver; on Debian or Ubuntu, install "
                f"libgl1-mesa-dri. {_COMMANDS_STILL_WORK}"
            )
        if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
            return (
                "There is no display for the window. Start it from a desktop, or under xvfb-run. "
                f"{_COMMANDS_STILL_WORK}"
            )
        return (
            "Qt could not open the display. Check DISPLAY, and run `python run.py doctor` from the clone to "
            f"install Qt's system libraries. {_COMMANDS_STILL_WORK}"
        )
