"""The map of a PDF of worksheets: a JSON line for each number that is written in cells."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import astuple

from autograde.exam.records import Paper, Printing
from autograde.exam.store import Store
from autograde.files import replacing
from autograde.language import speaking
from autograde.printing.pages import PageComposer
from autograde.printing.print_runs import worksheet


def write_cell_map(store: Store, printing: Printing, papers: Sequence[Paper], path: Path) -> int:
    """Write the map of these papers, as they lie in one PDF. Return how many lines it has."""
    count = 0
    with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
        for line in _lines(store, printing, papers) if printing.handwriting else ():
            file.write(json.dumps(line) + "\n")
            count += 1
    return count


def _lines(
    store: Store, printing: Printing, papers: Sequence[Paper]
) -> Iterator[dict[str, object]]:
    press, pages_before = PageComposer(printing, dict(store.pictures)), 0
    for paper in papers:
        with speaking(store.exam.language):
            page_count = len(list(worksheet(store, press, paper)))
        for code, page_map in press.printed:
            for place in page_map.places:
                if place.cells:
                    yield {
                        "student": paper.student,
                        "page": pages_before + code.page,
                        "column": place.column,
                        "cells": [astuple(cell) for cell in place.cells],
                        "sign": astuple(place.sign) if place.sign else None,
                        "takes_x": place.takes_x,
                    }
        press.printed.clear()
        pages_before += page_count
