"""The form for a question, made from the keys that all questions share and those of its kind."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from autograde.authoring.descriptions import Source
from autograde.authoring.spec import Kind
from autograde.blueprint import schema
from autograde.blueprint.blueprint_text import NO_FILE, BlueprintText, Raw
from autograde.blueprint.question_specs import with_defaults, with_implied
from autograde.blueprint.validation import check_question
from autograde.course.editing.contents import INNER_LISTS, Contents, Entry, dashed_keys
from autograde.course.editing.controls import CannotShow, Control, Drawing, Menu
from autograde.course.editing.declared import Key, in_words, keys_of
from autograde.course.editing.exam_form import subtable
from autograde.course.editing.fields import Field, Group, field_for, stray_fields
from autograde.course.editing.offers import form_of, part_offers, trap_offers
from autograde.course.editing.tick_lists import Parts, Traps, rates_in
from autograde.errors import AutogradeError

TREE = "The tree"

_COMMON = keys_of(schema.QuestionTable)
_USUAL_WORDS = {"title": "the usual one", "text": "A one-line task is written for you."}
_OF_EVERY_TREE = ("turns", "labels", "moves")
_OF_THE_SEARCH = ("ties", "order", "bounds-style", "payoff")
_SHAPING = ("branching", "depth", "values", "players", "leaves", "distinct")
_STEERING = ("pruned", "single-best", "chance-levels", "high-leaves", "margin")
# The common keys that suit a tree from each source, beside those that suit any.
KEYS_OF_SOURCE: dict[Source, tuple[str, ...]] = {
    "generated": (*_SHAPING, *_STEERING, *_OF_EVERY_TREE),
    "given": ("tree", *_OF_EVERY_TREE, "source"),
    "same": ("same-tree", "probabilities", *_STEERING),
}
# The searches that a key is for, unless it is for all.
_SEARCHES_OF_KEY = {
    **dict.fromkeys(("bounds", "chance-levels", "probabilities"), ("expectiminimax",)),
    **dict.fromkeys(
        ("ties", "order", "bounds-style", "pruned"),
        ("alphabeta", "paranoid", "maxn", "expectiminimax"),
    ),
    "players": ("maxn", "paranoid"),
    "max-sum": ("maxn",),
    "payoff": ("paranoid",),
}


def sources_for(contents: Contents, entry: Entry) -> list[Source]:
    """List the places that an entry's tree can come from. A kind with no tree has none."""
    kind = entry.kind
    if kind is None or (kind.deal and not kind.reads_trees):
        return []
    can_share = _can_share(entry) and len(entry.location) == 2 and shared_trees(contents, entry)
    if can_share or entry.source == "same":
        return ["generated", "given", "same"]
    return ["generated", "given"]


def shared_trees(contents: Contents, entry: Entry) -> dict[str, str]:
    """Return the name of each earlier question whose tree this one could use, by its id."""
    earlier = contents.questions[: int(entry.location[1])]
    return {
        question_id: f"{question.name}: {question.keys.get('title') or question.kind_title}"
        for question_id, question in zip(contents.ids, earlier, strict=False)
        if _can_share(question)
    }


def _can_share(entry: Entry) -> bool:
    kind = entry.kind
    return bool(kind and kind.shares_trees and not kind.deal and not entry.is_pool)


def question_form(
    contents: Contents, entry: Entry, drawn: Mapping[str, str] | None = None
) -> list[Group]:
    """Return an entry's form. `drawn` has the values that a check found its trees to have."""
    maker = _FormMaker(contents, entry, drawn or {})
    groups = maker.groups(entry.kind) if entry.kind else maker.groups_of_no_kind()
    more = [field for group in groups for field in group.fields if not field.is_main]
    more += [*maker.scoring(), *maker.common("id", "markup", "topic")]
    shown = [field.keys[0] for field in more] + [f.keys[0] for g in groups for f in g.fields]
    known = [*shown, *(key for key in INNER_LISTS if isinstance(entry.own.get(key), list))]
    if entry.kind:
        known.append("kind")
    if contents.recipe(entry.own.get("recipe")) is not None:
        known.append("recipe")
    more += maker.common(*(name for name in entry.own if name in _COMMON and name not in known))
    more += stray_fields(entry.own, [*known, *_COMMON])
    main = [Group(title, [each for each in fields if each.is_main]) for title, fields, _ in groups]
    main = [group for group in main if group.fields or group.title == TREE]
    return [*main, Group("More", more, is_folded=True)]


class _FormMaker:
    """Makes the fields of one entry."""

    def __init__(self, contents: Contents, entry: Entry, drawn: Mapping[str, str]) -> None:
        self._contents, self._entry = contents, entry
        kinds_own = _kinds_defaults(entry)
        conventions = subtable(contents.data, "conventions") or {}
        usual = {"markup": contents.data.get("markup", "plain"), **conventions}
        if len(entry.location) == 2:
            usual["id"] = f"q{int(entry.location[1]) + 1}"
        self._defaults: Raw = usual | dict(drawn) | kinds_own | entry.inherited
        searches = (entry.kind.algorithm, *entry.kind.other_algorithms) if entry.kind else (None,)
        written = entry.keys.get("algorithm", self._defaults.get("algorithm"))
        self._algorithm = written if written in searches else searches[0]
        self._ask = dashed_keys(entry.keys.get("ask", self._defaults.get("ask")))

    def groups_of_no_kind(self) -> list[Group]:
        """Return the fields of a pool of several kinds, or of a question of an unknown one."""
        return [Group("", self.common("title"))]

    def groups(self, kind: Kind) -> list[Group]:
        """Return the fields that suit the kind and the source of its tree."""
        entry, first = self._entry, self.common("title", "text")
        own = [
            self._field(key)
            for key in keys_of(kind.options).values()
            if key.hints.source in (None, entry.source) or key.name in entry.own
        ]
        if kind.is_own:
            # The points and the explanation are declared first, yet are filled in last.
            own.sort(key=lambda field: field.name in ("points", "reason"))
            return [Group("", first + own)]
        taken = {field.name for field in own}
        groups = [Group("", first + self._search(kind) + own + self.common("conventions-text"))]
        if sources_for(self._contents, entry):
            names = [name for name in self._tree_keys(kind) if name not in taken]
            groups.append(Group(TREE, self.common(*names)))
        parts = Parts(part_offers(kind, self._algorithm))
        return [*groups, Group("", [self._field(_COMMON["ask"], parts), *self._traps(kind)])]

    def common(self, *names: str) -> list[Field]:
        """Return the fields of some of the keys that all kinds share."""
        controls: dict[str, Control] = {"tree": Drawing()}
        if "same-tree" in names:
            controls["same-tree"] = Menu(shared_trees(self._contents, self._entry))
        return [self._field(_COMMON[name], controls.get(name)) for name in names]

    def scoring(self) -> list[Field]:
        """Return the fields of `scoring`. A question's own table replaces all of its recipe's."""
        entry, kind = self._entry, self._entry.kind
        own, keys = subtable(entry.own, "scoring"), keys_of(schema.Scoring)
        if own is None:
            return []
        defaults: Raw = {"rule": kind.rule} if kind else {}
        defaults |= subtable(self._contents.data, "scoring") or {}
        if "scoring" not in entry.own:
            defaults |= subtable(entry.inherited, "scoring") or {}
        is_searched = kind is None or kind.algorithm is not None
        applies = {"rule": True, "tolerance": self._algorithm == "expectiminimax"}
        fields = [
            field_for(key, own.get(name), defaults.get(name), within=("scoring",))
            for name, key in keys.items()
        ]
        fields = [replace(each, applies=applies.get(each.keys[1], is_searched)) for each in fields]
        return fields + stray_fields(own, keys, ("scoring",))

    def _tree_keys(self, kind: Kind) -> list[str]:
        if kind.deal:
            return ["tree"] if self._entry.source == "given" else []
        return [*KEYS_OF_SOURCE[self._entry.source], "bounds", "max-sum", *_OF_THE_SEARCH]

    def _search(self, kind: Kind) -> list[Field]:
        if not kind.other_algorithms:
            return []
        key = _COMMON["algorithm"]
        names = (kind.algorithm, *kind.other_algorithms)
        labels = {name: key.hints.choices.get(name, in_words(name)) for name in names}
        return [self._field(key, Menu(labels))]

    def _traps(self, kind: Kind) -> list[Field]:
        offers = trap_offers(self._entry, kind, self._algorithm, self._ask)
        if not offers:
            return []
        is_singular = "trap" in self._entry.own and "traps" not in self._entry.own
        key = _COMMON["traps"]._replace(name="trap" if is_singular else "traps")
        default = self._defaults.get("traps", self._defaults.get("trap"))
        field = field_for(key, self._entry.own.get(key.name), default, control=Traps(offers))
        return [replace(field, applies=any(offer.applies for offer in offers.values()))]

    def _field(self, key: Key, control: Control | None = None) -> Field:
        value, default = self._entry.own.get(key.name), self._defaults.get(key.name)
        field = field_for(key, value, default, control=control)
        if key is not _COMMON.get(key.name):
            return field
        kind = self._entry.kind
        if key.name in _USUAL_WORDS and kind and not kind.is_own:
            field = replace(field, usual=_USUAL_WORDS[key.name])
        is_main = field.is_main and (key.name != "pruned" or self._is_about_pruning())
        return replace(field, applies=self._applies(key.name), is_main=is_main)

    def _applies(self, name: str) -> bool:
        if name in ("high-leaves", "margin"):
            with suppress(CannotShow):
                keys = self._entry.keys
                return "high-leaf" in rates_in(keys.get("traps", keys.get("trap")))
        return name not in _SEARCHES_OF_KEY or self._algorithm in _SEARCHES_OF_KEY[name]

    def _is_about_pruning(self) -> bool:
        kind = self._entry.kind
        if kind is None:
            return False
        return bool(kind.defaults.get("pruned")) or "pruned" in kind.parts


def _kinds_defaults(entry: Entry) -> Raw:
    """Return what an entry's kind gives for the common keys, in view of the keys that it has."""
    kind = entry.kind
    if kind is None:
        return {}
    defaults: dict[str, Any] = {"ask": kind.ask, "algorithm": kind.algorithm, **kind.defaults}
    keys = {key: value for key, value in entry.keys.items() if key not in INNER_LISTS}
    with suppress(AutogradeError):
        _, table, options = check_question(keys, 0, BlueprintText("", NO_FILE))
        form = form_of(kind, table.ask or kind.ask)
        filled = with_defaults(with_implied(table, form, options), form)
        defaults = {"ask": kind.ask, "algorithm": form.algorithm}
        for name in ("ask", "algorithm", *form.defaults):
            if getattr(table, name) is None and getattr(filled, name) is not None:
                defaults[name] = getattr(filled, name)
    return {name.replace("_", "-"): value for name, value in defaults.items()}
