from pathlib import Path

import pytest

from idiomsmith.files import staged


def test_a_folder_survives_an_interruption_between_the_two_renames(tmp_path, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    (tmp_path / "model/old").mkdir(parents=True)
    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt), staged(tmp_path / "model") as draft:
        draft.mkdir()
    assert [path.name for path in tmp_path.rglob("*")] == ["model", "old"]
