"""An exam's language, an instructor's own catalogue, and sentences that they replace."""

import pytest

from autograde.blueprint.loader import load_blueprint
from autograde.errors import BlueprintError

from support.commands import lines, refusal, run
from support.pdfs import words_of

TREE = '[[question]]\nid = "q"\ntree = "[[1,2],[3,4]]"\nask = { pruned = 1 }\n'
ORDER = "Visit children from left to right."


def blueprint(folder, text):
    (folder / "exam.toml").write_text(text + TREE, encoding="utf-8")
    return folder / "exam.toml"


def translate(path, translations):
    text = path.read_text(encoding="utf-8")
    for entry, translation in translations.items():
        assert f'{entry}\nmsgstr ""' in text
        text = text.replace(f'{entry}\nmsgstr ""', f'{entry}\nmsgstr "{translation}"')
    # As Notepad saves it.
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")


def test_one_file_adds_a_language_and_the_exam_keeps_it(tmp_path):
    path = blueprint(tmp_path, 'language = "it"\n')
    assert "autograde language" in refusal("build", path, "--papers", 1, "--out", tmp_path / "x")
    run("language", "it", "--out", tmp_path)
    assert "already exists" in refusal("language", "it", "--out", tmp_path)
    translate(
        tmp_path / "it.po",
        {
            f'msgid "{ORDER}"': "Visita i figli da sinistra a destra.",
            'msgid "Question {number}"': "Domanda {number} {0.__class__} %s",
            'msgctxt "typed"\nmsgid "none"': "nessuna|Nessuno",
        },
    )
    built = run("build", path, "--papers", 1, "--out", tmp_path / "exam")
    assert "students will read in English" in built.stderr
    (tmp_path / "it.po").unlink()
    run("add", tmp_path / "exam", "--spares", 1)
    printed = words_of(tmp_path / "exam/worksheets.pdf")
    assert printed.count("Visita i figli da sinistra a destra.") == 2
    assert printed.count("Domanda 1 {0.__class__} %s") == 2
    (tmp_path / "answers.csv").write_text("student,q.pruned\n1,nessuno\n")
    [marks] = lines("grade", tmp_path / "exam", tmp_path / "answers.csv")
    assert marks["score"] == 1


@pytest.mark.parametrize(
    ("catalogue", "message"),
    [
        (b'\nmsgid "Question {number}"\nmsgstr "Domanda {numero}"', r"line 2: .*gap \{numero\}"),
        (b'msgid "Question {number}"\nmsgstr "Domanda"', r"lacks the gap \{number\}"),
        (b'msgid "Question {number}"\nDomanda', "line 2: this is no line"),
        (b'msgid "Question {number}"\nmsgstr "Perch\xe9 {number}"', "not UTF-8"),
    ],
)
def test_a_fault_in_a_catalogue_is_refused_with_its_line(tmp_path, catalogue, message):
    (tmp_path / "it.po").write_bytes(catalogue)
    with pytest.raises(BlueprintError, match=message):
        load_blueprint(blueprint(tmp_path, 'language = "it"\n'))


def test_a_convention_is_replaced_and_a_change_of_its_rule_is_still_told(exam):
    tie = "Cut off when α ≥ β, so a tie prunes."
    made = exam(f'[wording]\n"{ORDER}" = "Read it like a book."\n"{tie}" = "Ties cut."\n{TREE}')
    printed = words_of(made.folder / "worksheets.pdf")
    assert "Read it like a book. Ties cut." in printed
    assert ORDER not in printed
    made.grade(made.file("student,q.pruned\na,none\n"))
    run("correct", "ties", made.folder, "keep", "--reason", "As taught")
    run("feedback", made.folder)
    assert "the new one. A tie does not prune." in words_of(made.folder / "feedback/a.pdf")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('language = "German"\n', "line 1: 'German' is not the code of a language"),
        ('language = "../de"\n', "is not the code of a language"),
        (f'[wording]\n"{ORDER[:-1]}" = ""\n', f"line 2: no paper says .* nearest is '{ORDER}'"),
        (f'[wording]\n"{ORDER} A tie prunes." = ""\n', "one whole sentence"),
    ],
)
def test_a_language_or_a_sentence_that_does_not_exist_is_refused(tmp_path, keys, message):
    with pytest.raises(BlueprintError, match=message):
        load_blueprint(blueprint(tmp_path, keys))
