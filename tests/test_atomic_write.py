import pytest

from core.atomic_write import atomic_write


def test_two_writers_of_one_file_do_not_share_a_draft(tmp_path):
    path = tmp_path / "run.csv"
    with atomic_write(path) as slower:
        slower.write_text("slower")
        with atomic_write(path) as quicker:
            quicker.write_text("quicker")
        assert path.read_text() == "quicker"
    assert (path.read_text(), list(tmp_path.iterdir())) == ("slower", [path])


def test_a_failed_writing_leaves_the_folder_as_it_was(tmp_path):
    before = {"run.csv": "earlier", "run.csv.part": "someone's own"}
    for name, content in before.items():
        (tmp_path / name).write_text(content)
    with pytest.raises(KeyboardInterrupt), atomic_write(tmp_path / "run.csv") as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == before
