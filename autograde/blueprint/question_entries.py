"""The `[[question]]` tables as specs, with their recipes, pools and further parts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from autograde.authoring.spec import Kind, Spec
from autograde.blueprint import schema
from autograde.blueprint.blueprint_text import BlueprintText, Location, Raw
from autograde.blueprint.question_specs import SHAPING_KEYS, make_spec
from autograde.blueprint.same_tree import spec_on_same_tree
from autograde.blueprint.validation import check_question, dashed, kind_name
from autograde.errors import AutogradeError, quote
from autograde.kinds import find_kind, kind_of
from autograde.search.rules import Ties

MAX_POOL = 100
MAX_FURTHER_PARTS = 12

# Columns that a part's id would be taken for: a node's, a statement's, or one for a marker.
_TAKEN_PART_IDS = re.compile(
    r"[nls]\d+([-_].*)?|.*[-_]s\d+|(.*[-_])?(mark|comment)s?|bonus|penalty", re.IGNORECASE
)
# With one of these keys, a question that uses a recipe has words of the blueprint's own.
_WORDING_KEYS = ("title", "text", "conventions-text", "ask", "right", "wrong", "reason", "rubric")


def entries_in(entry: Raw, here: Location, source: BlueprintText) -> Iterator[tuple[Location, Raw]]:
    """Yield a question's own table, then those in its pool and its parts, each after its place."""
    yield here, entry
    for key in ("pool", "part"):
        for location, inner in _inner_entries(entry, key, here, source):
            yield from entries_in(inner, location, source)


def _inner_entries(
    entry: Raw, key: str, here: Location, source: BlueprintText
) -> list[tuple[Location, Raw]]:
    """Return the tables under `pool` or `part`. A name in their place stands for a recipe."""
    if key not in entry:
        return []
    listed, most = entry[key], MAX_POOL if key == "pool" else MAX_FURTHER_PARTS
    if key in here or "part" in here:
        message = f"a {here[-2]} cannot hold a {key}. List them all under the question."
        raise source.refuse((*here, key), message)
    if not (isinstance(listed, list) and all(isinstance(each, str | dict) for each in listed)):
        message = f"{key} must be written [[question.{key}]], or be a list of recipes' names."
        raise source.refuse((*here, key), message)
    if not 1 <= len(listed) <= most:
        raise source.refuse((*here, key), f"{key} must have from 1 to {most} entries.")
    entries = []
    for index, each in enumerate(listed):
        location = (*here, key, index)
        table = {"recipe": each} if isinstance(each, str) else dashed(each, location, source)
        entries.append((location, table))
    return entries


def over_recipe(entry: Raw, recipes: Mapping[str, Raw], markup: schema.Markup) -> Raw:
    """Return a question's keys laid over any recipe's, without those that they contradict.

    `markup` is the exam's.
    """
    entry = _with_markup_in_parts(entry, markup)
    if "recipe" not in entry:
        return entry
    recipe, contradicted = _with_markup_in_parts(recipes[entry["recipe"]], "plain"), set[str]()
    shaping = {key.replace("_", "-") for key in SHAPING_KEYS}
    if any(key in entry for key in schema.TRAP_KEYS):
        contradicted |= {*schema.TRAP_KEYS, "high-leaves", "margin"}
    if "tree" in entry:
        contradicted |= {*schema.TRAP_KEYS, "source", *shaping}
    if "same-tree" in entry:
        contradicted |= {"tree", "source", "turns", *shaping}
    kept = {key: value for key, value in recipe.items() if key not in contradicted}
    if not any(key in entry for key in _WORDING_KEYS):
        # A recipe that was written as plain text stays so in a blueprint of Markdown.
        kept.setdefault("markup", "plain")
    return kept | entry


def _with_markup_in_parts(keys: Raw, usual: schema.Markup) -> Raw:
    """Give each part that is written out under a question the markup that it was written in."""
    if not isinstance(keys.get("part"), list):
        return keys
    markup = {"markup": keys.get("markup", usual)}
    parts = [
        markup | part if isinstance(part, dict) and "recipe" not in part else part
        for part in keys["part"]
    ]
    return keys | {"part": parts}


def _without_unusable_conventions(keys: Raw, member: Raw) -> Raw:
    """Conventions that come from a pool, or from its bank, are for its members that search."""
    kind = find_kind(str(kind_name(keys)))
    if kind is None or kind.algorithm:
        return keys
    conventions = schema.Conventions.__struct_encode_fields__
    return {key: value for key, value in keys.items() if key in member or key not in conventions}


class QuestionEntries:
    """Reads the questions of one blueprint. `ties` replaces the tie rule of some, by id.

    `tables` gathers all the keys of each table that has been read, by its place.
    """

    def __init__(
        self,
        document: schema.Document,
        source: BlueprintText,
        recipes: Mapping[str, Raw],
        ties: Mapping[str, Ties],
    ) -> None:
        self._document, self._source = document, source
        self._recipes, self._ties = recipes, ties
        self.tables: dict[Location, Raw] = {}

    def specs(self) -> tuple[Spec, ...]:
        """Return a spec for each question, in order."""
        specs: list[Spec] = []
        for index, entry in enumerate(self._document.question):
            here = ("question", index)
            keys = over_recipe(entry, self._recipes, self._document.markup)
            if "pool" in keys:
                spec = self._pool(keys, here, index)
            else:
                spec = self._question(keys, here, index, specs)
            if any(earlier.id.lower() == spec.id.lower() for earlier in specs):
                message = f"the id {spec.id} is used twice. Change one."
                raise self._source.refuse((*here, "id"), message)
            specs.append(spec)
        return tuple(specs)

    def _question(self, keys: Raw, here: Location, index: int, earlier: Sequence[Spec]) -> Spec:
        """Return the spec of one table, with those of its further parts."""
        own_keys = {key: value for key, value in keys.items() if key != "part"}
        self.tables[here] = own_keys
        kind, table, options = check_question(own_keys, index, self._source, here)
        try:
            if table.same_tree is None:
                spec = make_spec(kind, table, options, self._document, index, self._ties)
            else:
                spec = spec_on_same_tree(
                    kind,
                    table,
                    earlier,
                    lambda filled: make_spec(
                        kind, filled, options, self._document, index, self._ties
                    ),
                )
        except AutogradeError as error:
            raise self._source.refuse((*here, *error.keys), error.message) from None
        parts: list[Spec] = []
        rule = {"scoring": table.scoring.rule} if table.scoring.rule else {}
        for location, entry in _inner_entries(keys, "part", here, self._source):
            part_keys = {"id": f"part{len(parts) + 1}"} | rule | self._over_recipe(entry, location)
            parts.append(self._further_part(part_keys, location, index, kind, parts))
        return replace(spec, further_parts=tuple(parts)) if parts else spec

    def _further_part(
        self, keys: Raw, here: Location, index: int, kind: Kind, earlier: Sequence[Spec]
    ) -> Spec:
        if "kind" not in keys:
            raise self._source.refuse(here, "this part has no kind. Give it one, such as written.")
        spec = self._question(keys, here, index, ())
        if not kind_of(spec).is_own:
            message = (
                f"a {spec.kind} question cannot be a further part. Use choice, true-false, number "
                "or written, or make it a question of its own, perhaps with same-tree."
            )
            raise self._source.refuse((*here, "kind"), message)
        taken = {name.lower() for name in (*kind.parts, *(part.id for part in earlier))}
        if spec.id.lower() in taken or _TAKEN_PART_IDS.fullmatch(spec.id):
            message = f"the id {spec.id} would be taken for another column of this question."
            raise self._source.refuse((*here, "id"), f"{message} Change it.")
        return spec

    def _pool(self, keys: Raw, here: Location, index: int) -> Spec:
        """Return the first member's spec, holding all the members. Each gets the pool's keys."""
        shared = {
            key: value for key, value in keys.items() if key not in ("pool", "recipe", "name")
        }
        shared["id"] = keys.get("id", keys.get("name", f"q{index + 1}"))
        members: list[Spec] = []
        for location, entry in _inner_entries(keys, "pool", here, self._source):
            member_keys = self._over_recipe(shared | entry, location) | {"id": shared["id"]}
            member_keys = _without_unusable_conventions(member_keys, entry)
            if "same-tree" in member_keys:
                message = "a pool cannot use same-tree. Remove one of them."
                raise self._source.refuse((*location, "same-tree"), message)
            names = (entry.get(key) for key in ("id", "name", "recipe"))
            name = str(next(filter(None, names), len(members) + 1))
            if any(member.member == name for member in members):
                message = f"{quote(name)} is in this pool twice. Remove one, or give it an id."
                raise self._source.refuse(location, message)
            members.append(replace(self._question(member_keys, location, index, ()), member=name))
        return replace(members[0], pool=tuple(members))

    def _over_recipe(self, entry: Raw, here: Location) -> Raw:
        """Return the keys of a pool's member or of a part, laid over any recipe's."""
        if "recipe" in entry and str(entry["recipe"]) not in self._recipes:
            message = "a recipe cannot use another recipe. Copy its keys here."
            raise self._source.refuse(here, message)
        keys = over_recipe(entry, self._recipes, self._document.markup)
        if "pool" in keys:
            message = "this recipe is a pool, which can only be a whole question."
            raise self._source.refuse((*here, "recipe"), message)
        return keys
