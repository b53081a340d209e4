"""Fingerprints of variants, by which two students are kept from getting the same one.

They are stored (see `earlier_variants`), so the fingerprint of a stored variant must never change.
"""

from autograde.exam.variant_codes import wording_of
from autograde.generate.generator import fingerprint
from autograde.question.model import Posed
from autograde.tree.figure import Figure


def figure_fingerprint(figure: Figure) -> bytes:
    """Return a fingerprint that is the same for figures that look the same."""
    shown = figure.children, figure.leaves, figure.odds, figure.estimates, figure.shaded
    return fingerprint(repr((shown, figure.states)))


def variant_fingerprint(posed: Posed) -> bytes:
    """Return the fingerprint of a variant's figure, or of its wording if it has no figure."""
    figure = posed.figure
    return fingerprint(wording_of(posed)) if figure is None else figure_fingerprint(figure)
