"""Faults and advice with the forms' labels in place of keys, for pages that show no form."""

import re
from collections.abc import Mapping

from autograde.course.draft_faults import DraftFault
from autograde.course.drafts import Draft
from autograde.course.editing.contents import QUESTIONS, Contents
from autograde.course.editing.fault_words import entry_of, placed
from autograde.course.editing.fields import Field, fields_in
from autograde.course.editing.saving import form_at
from autograde.remedies import Reword

# Where the audit's advice names a part. Elsewhere in it, "pruned" is a key.
_PART = re.compile(r"(?<=gets )\S+(?= right)|(?<=answer to )\S+|(?:(?<=\()|(?<=; ))\S+(?=: )")


def with_labels(draft: Draft, fault: DraftFault, reword: Reword) -> DraftFault:
    """Return a fault in the words that the form of its question, or of the settings, has for it."""
    try:
        contents = Contents(draft, draft.text())
    except ValueError:
        return fault
    location = () if fault.position is None else (*QUESTIONS, fault.position)
    if not contents.has(location):
        return fault
    inner = (*location, *entry_of(fault.keys[2:]))
    if location and fault.keys[:2] == location and contents.has(inner):
        location = inner
    fields = fields_in(form_at(contents, location))
    return fault._replace(cause=placed(reword(fault.cause), (), fields).message)


def advice_with_labels(advice: str, parts: Mapping[str, str], fields: Mapping[str, Field]) -> str:
    """Return one of the audit's warnings with the labels of the `parts` and `fields` it names."""
    labels = {name: f"“{label}”" for name, label in parts.items()}
    advice = _PART.sub(lambda found: labels.get(found[0], found[0]), advice)
    return placed(advice, (), fields).message
