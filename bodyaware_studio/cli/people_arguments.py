"""Reads the people file that a command names."""

from argparse import Namespace

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.people.reader import read_people


def people_of(arguments: Namespace) -> list[Person]:
    columns: dict[str, str] = {}
    for header, field in arguments.column:
        if columns.setdefault(header, field) != field:
            raise InputError(f"--column gives '{header}' as both {columns[header]} and {field}.")
    return read_people(arguments.people, columns=columns, encoding=arguments.encoding)
