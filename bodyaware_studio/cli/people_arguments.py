"""Reads the people file that a command names."""

from argparse import Namespace

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.files.people import read_people


def people_of(arguments: Namespace) -> list[Person]:
    return read_people(arguments.people)
