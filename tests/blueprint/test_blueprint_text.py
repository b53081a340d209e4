import pytest

from autograde.blueprint.loader import load_blueprint
from autograde.errors import BlueprintError
from autograde.remedies import Remedy

TEXT = 'title = "Échecs"\n[[question]]\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_a_blueprint_may_be_in_any_unicode_encoding(encoding, tmp_path):
    (tmp_path / "b.toml").write_bytes(TEXT.encode(encoding))
    assert load_blueprint(tmp_path / "b.toml").title == "Échecs"


def test_an_encoding_that_would_have_to_be_guessed_is_refused(tmp_path):
    (tmp_path / "b.toml").write_bytes(TEXT.encode("cp1252"))
    with pytest.raises(BlueprintError, match="is not UTF-8 text"):
        load_blueprint(tmp_path / "b.toml")


@pytest.mark.parametrize(
    ("key", "remedy"),
    [('tree = "[[x,1],2]"', Remedy.ASK_RANGE), ('recipe = "zzzz"', Remedy.LIST_RECIPES)],
)
def test_a_refusal_keeps_its_remedy(key, remedy, tmp_path):
    (tmp_path / "b.toml").write_text(f"[[question]]\n{key}")
    with pytest.raises(BlueprintError) as caught:
        load_blueprint(tmp_path / "b.toml")
    assert remedy in caught.value.message.pieces
