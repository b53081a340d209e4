"""What each option earns in Moodle's multiple choice, which takes only some shares."""

from fractions import Fraction

from autograde.exports.gaps import Gap
from autograde.grading.scoring import GATE_PENALTY
from autograde.tree.numbers import Number, rounded

# Moodle takes a half, a third, and so on down to a tenth, and then a twentieth. So at most twenty
# right boxes can share the whole.
MOST_RIGHT_BOXES = 20
_TENTH, _TWENTIETH = Fraction(1, 10), Fraction(1, 20)
_PLACES_OF_A_PERCENTAGE = 5


def percentages(gap: Gap) -> list[str]:
    """Return the percentage of the points that each option of a pick earns, or costs."""
    of_rights = iter(_right_shares(gap.rights) if gap.many else [Fraction(1)] * gap.rights)
    shares = [
        next(of_rights) if is_right else -_cost(gap, label) for label, is_right in gap.options
    ]
    return [rounded(100 * share, _PLACES_OF_A_PERCENTAGE) for share in shares]


def _cost(gap: Gap, label: str) -> Number:
    if gap.many:
        return max(gap.cost_of(label), _TENTH)
    return GATE_PENALTY if gap.is_penalised else 0


def _right_shares(count: int) -> list[Fraction]:
    """Return shares that total 1 for that many right boxes. Past ten, some tenths are halved."""
    if count <= 10:
        return [Fraction(1, count)] * count
    halved = count - 10
    return [_TENTH] * (10 - halved) + [_TWENTIETH] * (2 * halved)
