"""An export says which members of a pool it lacks."""

import pytest

from autograde import export

NAMES = ("first", "second", "third")
POOL = "[[question]]\n" + "".join(
    f'[[question.pool]]\nid = "{name}"\nkind = "number"\ntext = "The {name}?"\nanswer = 1\n'
    for name in NAMES
)


@pytest.mark.parametrize("variants", [1, 3])
def test_each_member_is_either_exported_or_named_in_a_notice(tmp_path, variants):
    (tmp_path / "b.toml").write_text(POOL)
    out, notices = tmp_path / "b.json", []
    export(tmp_path / "b.toml", out, variants=variants, seed="s", notify=notices.extend)
    exported = {name for name in NAMES if f"The {name}?" in out.read_text()}
    assert len(exported) == variants
    assert {name for name in NAMES if name in " ".join(notices)} == set(NAMES) - exported
