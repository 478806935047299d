import csv

from bodyaware_studio.io.text import write_csv

TEXTS = {"maker": "<b>Oak & Co", "currency": "£", "terms": "Half is due on order.", "tax": 20}


def fill_in(path, price=3, leaving=()):
    """Give a new list one price for everything but the items to leave empty, with a maker's name and terms."""
    header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    for row in rows:
        row[2] = "" if row[3] or row[0] in (*TEXTS, *leaving) else price
        row[3] = TEXTS.get(row[0], row[3])
    write_csv(path, [header, *rows])
