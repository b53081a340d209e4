"""An exam with every sort of text and question, to export."""

from autograde.kinds import all_kinds

# The kinds that need no keys, since their questions are not the instructor's own.
SOLVED_KINDS = [name for name, kind in all_kinds().items() if not kind.is_own]
