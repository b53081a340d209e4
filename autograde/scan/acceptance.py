"""Which reads of handwriting count with no person. All the others wait to be checked.

Confidence alone is unsafe. But a misread seldom lands on the key, on the answer of a modelled
mistake, or on an id from the roster, so only those are accepted.
"""

from msgspec.structs import replace

from autograde.exam.page_maps import ID_COLUMN
from autograde.exam.scans import Read, Scan
from autograde.exam.store import Store
from autograde.parsing.typed_text import CannotRead
from autograde.question.model import Key, Posed
from autograde.responses.paper_index import PaperIndex
from autograde.scan.alignment import AlignedPage
from autograde.scan.handwriting import Handwritten, read_handwriting

# The least confidence for a read that is the key, a mistake's answer, and an id on the roster.
KEY_CONFIDENCE = 0.8
MISTAKE_CONFIDENCE = 0.95
ID_CONFIDENCE = 0.7


def answer_counts(read: Read, posed: Posed, key: Key, part: str) -> bool:
    """Whether a read of one part of a question counts by itself."""
    if read.doubt:
        return False
    field = posed.item_of[part].field
    try:
        answer = field.read(read.text, posed.figure)
    except CannotRead:
        return False
    if answer is None:
        return False
    if answer in map(field.read_stored, key.accepted[part]):
        return read.confidence >= KEY_CONFIDENCE
    position = posed.parts.index(part)
    predicted = {text for each in key.predictions for text in each.answers[position].split("|")}
    is_predicted = answer in map(field.read_stored, predicted - {""})
    return is_predicted and read.confidence >= MISTAKE_CONFIDENCE


def id_counts(written: Handwritten, roster: PaperIndex) -> bool:
    """Whether a read of a student's id counts by itself."""
    read = written.read
    if read.doubt or not read.text or read.confidence < ID_CONFIDENCE:
        return False
    return bool(roster.enrolled_as(read.text)) and not any(map(roster.enrolled_as, written.rivals))


def with_handwriting(store: Store, sheet: AlignedPage, scan: Scan) -> Scan:
    """Return a scan of a known sheet with its reads, and those that count among its cells."""
    printed = store.scans.sheet(scan.sheet)
    boxes = read_handwriting(sheet, printed.map)
    if not boxes:
        return scan
    reads = {column: box.read for column, box in boxes.items()}
    cells = dict(scan.cells)
    if ID_COLUMN in boxes and id_counts(boxes[ID_COLUMN], _roster(store)):
        cells[ID_COLUMN] = reads[ID_COLUMN].text
    for posed, key in store.keys(printed.paper):
        for part in posed.parts:
            column = f"{posed.id}.{part}"
            if column in reads and answer_counts(reads[column], posed, key, part):
                cells[column] = reads[column].text
    # The borders between cells are ink too, so only the reads tell which boxes are written in.
    written = [column for column in scan.written if column not in reads]
    inked = (column for column, read in reads.items() if read.text or read.doubt)
    written += [column for column in inked if column != ID_COLUMN]
    return replace(scan, cells=cells, written=written, reads=reads)


# The last index that `_roster` made, under all that it depends on. Papers are only ever added.
_latest: dict[object, PaperIndex] = {}


def _roster(store: Store) -> PaperIndex:
    """Return the papers by id. A process reads them once, since each photograph is a batch."""
    state = (store.path, store.exam, store.paper_count())
    index = _latest.get(state)
    if index is None:
        index = PaperIndex(store.papers())
        _latest.clear()
        _latest[state] = index
    return index
