"""Small exams for a term, each with one question on a fixed tree."""

import json

import autograde

from support.exams import given, without_fairness_warnings

TREE = "[[3,12,8],[2,4,6],[14,5,1]]"
RIGHT = {"q.value": "3", "q.N2": "3", "q.N3": "2", "q.N4": "1"}
SWAPPED = {"q.value": "6", "q.N2": "12", "q.N3": "6", "q.N4": "14"}
MINIMAX = given(TREE, "nodes = 3, value = 1", "minimax")
NUMBER = '[[question]]\nid = "q"\nkind = "number"\ntext = "Two and two?"\nanswer = 4\npoints = 5\n'


def sat(folder, answers, roster="abc", blueprint=MINIMAX, title=None, **options):
    """Build an exam for the students in `roster`, and store each one's `answers`."""
    folder.parent.mkdir(exist_ok=True)
    source, people, table = (folder.with_suffix(end) for end in (".toml", ".csv", ".json"))
    source.write_text(f'title = "{title or folder.name}"\n{blueprint}')
    people.write_text("id,name\n" + "".join(f"{each},Student {each}\n" for each in roster))
    with without_fairness_warnings():
        autograde.build(source, folder, roster=people, seed=str(folder), **options)
    if answers:
        table.write_text(json.dumps([{"student": who} | row for who, row in answers.items()]))
        autograde.grade(folder, [table])
    return folder
