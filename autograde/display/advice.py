"""What a student is told of a wrong answer. The PDF, the web pages and practice all show this."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from autograde.display.claims import answers_of, claims_of, pruned_and_read
from autograde.display.departure import Departure, first_departure
from autograde.display.fitting_mistake import best_fit, leads_to
from autograde.display.own_search import own_search
from autograde.display.solution_text import closing_notes, part_name
from autograde.display.step_words import step_words
from autograde.display.step_words.phrases import StepWords
from autograde.display.stored_sentences import quotes_a_mistake, without_spreadsheet_advice
from autograde.display.student_tree import description_of, spotlight_on, their_marks
from autograde.display.traced_search import traced_search
from autograde.drawing.figure import minus
from autograde.exam.marks import PartMark
from autograde.fields.answers import Answer
from autograde.fields.closeness import Precision
from autograde.grading.scoring import score_question
from autograde.language import all_of, say, say_counted
from autograde.markup.text import join_texts
from autograde.question.lesson import Lesson
from autograde.question.model import Item, Question
from autograde.question.prompts import item_letter
from autograde.tree.figure import Callout, Spotlight

# A sentence names no more parts or leaves than this.
_MOST_NAMED = 8
# Where more mistakes than this fit an answer, not even a guess is offered.
_MOST_RIVALS = 2


class Advice(NamedTuple):
    """What is shown of a question with a wrong answer, in this order. Any of it may be empty.

    `picture` has its text alternative in `description`. `why` holds the sentences of one paragraph,
    `rule` is to be remembered, and each of the `notes` is a paragraph about something else.

    The rest is not shown. `mistake` is the name of the likely mistake, and `guess` that of one
    which is only offered. `part` is the wrong part that comes first, and `node` is where that
    leaves the search.
    """

    picture: Spotlight | None = None
    description: str = ""
    heading: str = ""
    why: tuple[str, ...] = ()
    rule: str = ""
    notes: tuple[str, ...] = ()
    mistake: str = ""
    guess: str = ""
    part: str = ""
    node: int | None = None

    @property
    def texts(self) -> list[str]:
        """All that it says under its heading, as paragraphs."""
        rule = join_texts(say("Remember:"), self.rule) if self.rule else ""
        return [text for text in (join_texts(*self.why), rule, *self.notes) if text]


def is_all_right(parts: Mapping[str, PartMark]) -> bool:
    """Whether a question needs no working: each part is right, or waits for a person."""
    return all(mark.status in ("right", "awaiting") for mark in parts.values())


def advice_on(
    question: Question, parts: Mapping[str, PartMark], lessons: Mapping[str, Lesson]
) -> Advice | None:
    """Return what a student is told, given the mark of each part, or None if there is nothing.

    `lessons` has the words for each mistake, by its name. Only a `likely` mistake is asserted.
    Nothing is said while an answer waits on a scan, since the first error may be in it.
    """
    waiting = (part for part, mark in parts.items() if mark.status == "awaiting")
    if any(not question.posed.item_of[part].field.is_marked_by_people for part in waiting):
        return None
    parts = {part: _on_its_merits(question, part, mark) for part, mark in parts.items()}
    if not any(mark.is_wrong or mark.cause for mark in parts.values()):
        return None
    advice = _Adviser(question, parts, lessons).advice()
    return advice if advice.texts else None


def _on_its_merits(question: Question, part: str, mark: PartMark) -> PartMark:
    """Return the mark, but as a right one if the instructor took points off a right answer."""
    if not (mark.overridden and mark.is_wrong):
        return mark
    by_the_key = score_question(question.posed, question.key, {part: mark.answer}).marks[part]
    return by_the_key if by_the_key.status == "right" else mark


def remaining_notes(question: Question, advice: Advice | None) -> list[str]:
    """Return the notes that close a student's working, less any that the advice has given."""
    given = (*advice.why, *advice.notes) if advice else ()
    return [note for note in _notes_for_students(question) if not any(note in t for t in given)]


def _notes_for_students(question: Question) -> list[str]:
    names = [prediction.mistake for prediction in question.key.predictions]
    return [note for note in closing_notes(question) if not quotes_a_mistake(note, names)]


class _Adviser:
    """Works out the advice on one student's answers to one question."""

    def __init__(
        self, question: Question, parts: Mapping[str, PartMark], lessons: Mapping[str, Lesson]
    ) -> None:
        self._question, self._parts, self._lessons = question, parts, lessons
        self._posed, self._key, self._search = question.posed, question.key, traced_search(question)
        answers = answers_of(question, parts)
        wrong = {part: answer for part, answer in answers.items() if parts[part].is_wrong}
        self._rounded = [part for part in wrong if self._is_rounded_too_far(part, wrong[part])]
        self._wrong = {part: wrong[part] for part in wrong if part not in self._rounded}
        self._claims = claims_of(question, self._search.figure, answers) if self._search else []
        self._departure = self._departure_in(self._wrong)

    def advice(self) -> Advice:
        advice = self._on_own_tree() or self._on_the_departure() or self._on_the_first_item()
        advice, explained = self._with_a_mistake(advice)
        notes: list[str] = []
        said = {*advice.why, *advice.notes}
        for item in self._posed.items:
            # The item that leads has its letter already, and needs only what its kind adds.
            leads = advice.part in item.parts and bool(advice.picture)
            if leads and advice.node is not None:
                texts = self._stored_notes([advice.part] if item.has_boxes else [])
            else:
                texts = self._on_an_item(item, explained)
            if new := [text for text in texts if text not in said]:
                said.update(new)
                notes.append(join_texts("" if leads else self._letter(item), *new))
        # What is said of a mistake follows the first words on what went wrong.
        first = 0 if advice.why else 1
        notes[first:first] = advice.notes
        notes += self._on_rounding()
        notes += dict.fromkeys(self._remarks(said))
        return advice._replace(
            description=description_of(advice.picture) if advice.picture else "",
            heading=advice.heading or _plain_heading(advice),
            why=tuple(map(minus, advice.why)),
            notes=tuple(map(minus, notes)),
        )

    def _is_rounded_too_far(self, part: str, answer: Answer) -> bool:
        """Whether a wrong answer is the key to fewer places than are asked for, but one or more."""
        item, mark = self._posed.item_of[part], self._parts[part]
        if not item.places or mark.likely or mark.status != "wrong":
            return False
        return item.field.credit(answer, self._key.accepted[part], Precision(places=1)) == 1

    def _departure_in(self, parts: Iterable[str]) -> Departure | None:
        wrong = self._wrong.keys() & parts
        claims = [claim for claim in self._claims if claim.part in wrong]
        return first_departure(self._search, self._key, claims) if self._search else None

    def _letter(self, item: Item) -> str:
        return item_letter(self._posed.items.index(item), len(self._posed.items))

    # What leads.

    def _on_the_departure(self) -> Advice | None:
        search, departure = self._search, self._departure
        if not (search and departure):
            return None
        words = step_words(search, self._key, departure)
        # Translators: these two stand in a picture, before what the student has and what is right.
        callout = Callout(words.window, ((say("You:"), words.yours), (say("Right:"), words.right)))
        marks = their_marks(search, departure, self._claims)
        letter = self._letter(self._posed.item_of[departure.part])
        picture = spotlight_on(search, departure, marks, callout)
        return _on_a_step(picture, departure, words._replace(did=join_texts(letter, words.did)))

    def _on_own_tree(self) -> Advice | None:
        """Show what the search does with the student's own values or order, if they are wrong."""
        part = next((part for part in self._key.checks if part in self._wrong), "")
        own = own_search(self._question, self._parts) if part else None
        search, given = traced_search(own) if own else None, self._posed.figure
        if not (search and given):
            return None
        remark, departure = self._parts[part].remark, None
        if self._key.checks[part].is_of_values:
            wanted = pruned_and_read(search.figure, part, frozenset(given.shaded))
            departure = first_departure(search, self._key, wanted)
        if departure is None:
            heading = say("What the search does with your answer")
            why = (join_texts(self._letter(self._posed.item_of[part]), remark),)
            return Advice(Spotlight(search.figure, search.overlay), "", heading, why, part=part)
        words = step_words(search, self._key, departure)
        # Translators: these two stand in a picture, before words such as "cut off L5".
        rows = ((say("Your values:"), words.right), (say("Wanted:"), words.yours))
        picture = spotlight_on(search, departure, search.overlay, Callout(words.window, rows))
        return _on_a_step(picture, departure, words._replace(did=remark))

    def _on_the_first_item(self) -> Advice:
        """With no place to point at, the notes on each wrong item say it all."""
        return Advice(part=next(iter(self._wrong), ""))

    # Named mistakes.

    def _with_a_mistake(self, advice: Advice) -> tuple[Advice, frozenset[str]]:
        """Return the advice with any mistake that fits, and the parts that need no more words."""
        marks = [self._parts[part] for part in self._wrong]
        likely = next((mark.likely for mark in marks if mark.likely), "")
        if not likely:
            return self._with_a_guess(advice), frozenset()
        fit, lesson = best_fit(self._question, likely, self._wrong), self._lessons.get(likely)
        habit = say(lesson.habit) if lesson else fit.why
        if not habit:
            return advice, frozenset()
        rule = say(lesson.rule) if lesson else advice.rule
        advice = advice._replace(mistake=likely)
        why: tuple[str, ...]
        if self._search and self._departure:
            if not leads_to(fit, self._departure, self._question, self._search):
                rest = say("That looks like a slip, but your other answers show a habit.")
                note = join_texts(rest, habit, rule if lesson else "")
                return advice._replace(notes=(note,)), fit.explains
            did, because = advice.why
            # A habit that spoils the root's value may be silent on cutoffs, so say what it did.
            needs_a_link = "value" in fit.explains and self._departure.is_about_pruning
            why = (habit, did, because) if needs_a_link else (habit, because)
        else:
            why = (habit, fit.why if lesson else "", *advice.why)
        heading = say(lesson.title) if lesson else advice.heading
        advice = advice._replace(heading=heading, why=tuple(filter(None, why)), rule=rule)
        others = [
            part_name(self._posed, part)
            for part in self._wrong
            if part not in fit.explains and self._parts[part].status != "follow-through"
        ]
        if others:
            note = say(
                "That does not explain everything: there is a further slip in your answer to "
                "{parts}.",
                parts=all_of(others, most=_MOST_NAMED),
            )
            advice = advice._replace(notes=(note,))
        return advice, fit.explains if self._departure else frozenset()

    def _with_a_guess(self, advice: Advice) -> Advice:
        """Add what the mistake may be, if one fits the first wrong part."""
        fitting = self._parts[advice.part].mistakes if advice.part else ()
        if not 0 < len(fitting) <= _MOST_RIVALS:
            return advice
        guess = fitting[0]
        fit, lesson = best_fit(self._question, guess, self._wrong), self._lessons.get(guess)
        if advice.part not in fit.explains or not (lesson or fit.why):
            return advice
        if lesson:
            # Translators: {mistake} is a heading, such as "Swapping MAX and MIN".
            note = say(
                "It may be a slip, or it may be this: “{mistake}”.", mistake=say(lesson.title)
            )
            # With no picture, what is stored on this tree is all that refutes their answer.
            note = note if advice.picture else join_texts(note, fit.why)
        else:
            note = join_texts(say("It may be a slip, or it may be this:"), fit.why)
        return advice._replace(notes=(note,), guess=guess)

    # The other wrong answers.

    def _on_an_item(self, item: Item, explained: frozenset[str]) -> list[str]:
        """Return the sentences on an item's wrong answers. Those that follow on need none."""
        parts = [
            part
            for part in item.parts
            if part in self._wrong
            and part not in explained
            and self._parts[part].status != "follow-through"
        ]
        if not parts:
            return []
        search, departure = self._search, self._departure_in(parts)
        if search and departure:
            return [step_words(search, self._key, departure).because]
        if item.is_own:
            return []
        if stored := self._stored_notes([item.name, *parts]):
            return stored
        if search and search.prunes and item.name == "evaluated":
            return [self._on_the_count(sorted(search.pruned_leaves()))]
        return _notes_for_students(self._question)

    def _stored_notes(self, names: list[str]) -> list[str]:
        """Return the notes in which the question's kind teaches these items or parts."""
        explanation = self._question.explanation
        places = [place for name in names for place in explanation.notes_on.get(name, ())]
        return [explanation.notes[place] for place in dict.fromkeys(places)]

    def _on_the_count(self, pruned: list[int]) -> str:
        assert self._search
        count = self._search.shape.leaf_count
        if not pruned:
            return say("Nothing is pruned here, so the search evaluates every leaf.")
        return say_counted(
            "Of the {all} leaves, the search prunes {leaves}, so it evaluates {count} leaf.",
            "Of the {all} leaves, the search prunes {leaves}, so it evaluates {count} leaves.",
            count - len(pruned),
            all=count,
            leaves=all_of([self._search.names[leaf] for leaf in pruned], most=_MOST_NAMED),
        )

    def _on_rounding(self) -> Iterator[str]:
        if not self._rounded:
            return
        names = [part_name(self._posed, part) for part in self._rounded]
        places = max(self._posed.item_of[part].places for part in self._rounded)
        yield join_texts(
            say(
                "Your answer to {parts} is right, but rounded too far.",
                parts=all_of(names, most=_MOST_NAMED),
            ),
            say("Answer exactly, or round to {places} or more decimal places.", places=places),
        )

    def _remarks(self, said: set[str]) -> Iterator[str]:
        """Yield what the marker has said of each answer, such as why it could not be read."""
        letters: dict[str, list[str]] = {}
        for part, mark in self._parts.items():
            if mark.remark and not any(mark.remark in text for text in said):
                letters.setdefault(mark.remark, []).append(self._letter(self._posed.item_of[part]))
        for remark, own in letters.items():
            yield join_texts(", ".join(dict.fromkeys(own)), remark)
        for part, mark in self._parts.items():
            if mark.cause:
                name, cause = part_name(self._posed, part), without_spreadsheet_advice(mark.cause)
                # Translators: {cause} is a predicate, such as "is not a number".
                yield say("Your answer to {part} {cause}.", part=name, cause=cause)


def _plain_heading(advice: Advice) -> str:
    has_only_the_method = advice.part and not advice.why
    return say("How to get the answer") if has_only_the_method else say("What went wrong")


def _on_a_step(picture: Spotlight, departure: Departure, words: StepWords) -> Advice:
    return Advice(
        picture=picture,
        heading=say("Where it first goes wrong"),
        why=(words.did, words.because),
        rule=words.rule,
        part=departure.part,
        node=departure.node,
    )
