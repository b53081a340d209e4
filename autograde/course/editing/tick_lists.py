"""The controls for the parts that a question asks, and for the traps that it sets."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from autograde.course.editing.controls import (
    NUMBER,
    TICKED,
    CannotShow,
    Control,
    Rows,
    line_of,
    read_line,
    text_of,
)


class Offer(NamedTuple):
    """A part or a trap that may be ticked. `usual` is its points or its rate, if it has any."""

    label: str
    usual: str = ""
    help: str = ""
    applies: bool = True


def _in_order(written: dict[str, Any], offers: dict[str, Offer]) -> list[str]:
    """Return what a blueprint names, in its order, then the rest. Refuse a name with no offer."""
    if written.keys() - offers.keys():
        raise CannotShow
    return list(written | offers)


@dataclass
class Parts(Control):
    """The key `ask`. A part's other keys, such as its own scoring rule, stay as they are."""

    look = "parts"
    shows_default = True
    offers: dict[str, Offer]

    def show(self, value: Any) -> Rows:
        asked = _tables(value)
        return [
            {
                "name": name,
                "tick": TICKED if name in asked else "",
                "number": line_of(asked.get(name, {}).get("points"), NUMBER),
                "label": text_of(asked.get(name, {}).get("label")),
            }
            for name in _in_order(asked, self.offers)
        ]

    def read(self, rows: Rows, old: Any) -> Any:
        before, asked = _tables(old) if isinstance(old, dict) else {}, {}
        for row in rows:
            if "tick" in row and (name := row.get("name", "")) in self.offers:
                points = read_line(row.get("number", self.offers[name].usual), NUMBER)
                table = before.get(name, {}) | {"points": points, "label": row.get("label")}
                table = {key: value for key, value in table.items() if value is not None}
                asked[name] = table if len(table) > 1 else points
        return asked


def _tables(ask: Any) -> dict[str, dict[str, Any]]:
    if not isinstance(ask, dict | None):
        raise CannotShow
    return {
        name.replace("_", "-"): entry if isinstance(entry, dict) else {"points": entry}
        for name, entry in (ask or {}).items()
    }


@dataclass
class Traps(Control):
    """The key `traps`. One with a `usual` rate is set unless the blueprint gives it the rate 0."""

    look = "traps"
    shows_default = True
    offers: dict[str, Offer]

    def show(self, value: Any) -> Rows:
        rates, rows = rates_in(value), []
        for name in _in_order(rates, self.offers):
            rate = rates.get(name, "")
            if self.offers[name].usual:
                is_ticked, shown = rate != "0", "" if rate == "0" else rate
            else:
                is_ticked, shown = name in rates, "" if rate == "1" else rate
            rows.append({"name": name, "tick": TICKED if is_ticked else "", "number": shown})
        return rows

    def read(self, rows: Rows, old: Any) -> Any:
        rates = {}
        for row in rows:
            if (name := row.get("name", "")) not in self.offers:
                continue
            is_usual = bool(self.offers[name].usual)
            if "tick" in row and ("number" in row or not is_usual):
                rates[name] = read_line(row.get("number", "1"), NUMBER)
            elif "tick" not in row and is_usual:
                rates[name] = 0
        return list(rates) if all(rate == 1 for rate in rates.values()) else rates


def rates_in(traps: Any) -> dict[str, str]:
    """Return the rate of each trap, however the key is written. This may raise `CannotShow`."""
    if isinstance(traps, dict):
        return {name.replace("_", "-"): line_of(rate, NUMBER) for name, rate in traps.items()}
    rates = {}
    for entry in traps if isinstance(traps, list) else [traps] if traps is not None else []:
        name, _, rate = line_of(entry, NUMBER).partition("=")
        rates[name.strip()] = rate.strip() or "1"
    return rates
