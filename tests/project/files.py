"""Saves and opens a project in one call, without the window's check for changes by others."""

from bodyaware_studio.io.atomic import write_bytes
from bodyaware_studio.project.file import project_bytes, read_project


def save_project(path, document):
    write_bytes(path, project_bytes(document))


def open_project(path):
    return read_project(path)[0]
