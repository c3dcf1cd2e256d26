from pathlib import Path

import pytest

from lsq_helpers.publishing.output import MANIFEST, replace_build, write_files


def contents(folder):
    paths = [path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_a_build_removes_its_own_stale_files_and_no_others(tmp_path):
    replace_build(tmp_path, {"index.html": b"1", "old/a.html": b"1", "gone/b.html": b"1"})
    write_files(tmp_path, {"CNAME": b"mine", "old/notes.txt": b"mine"})
    replace_build(tmp_path, {"index.html": b"2"})
    assert contents(tmp_path) == {"index.html": b"2", "CNAME": b"mine", "old/notes.txt": b"mine"}
    assert not (tmp_path / "gone").exists()


def test_a_build_refuses_to_replace_a_file_it_did_not_write(tmp_path):
    write_files(tmp_path, {"index.html": b"mine"})
    with pytest.raises(ValueError, match="index.html was not written by lsq"):
        replace_build(tmp_path, {"a.html": b"1", "index.html": b"1"})
    assert contents(tmp_path) == {"index.html": b"mine"}


def test_a_manifest_cannot_reach_outside_its_folder(tmp_path):
    write_files(tmp_path, {"thesis.tex": b"mine", f"site/{MANIFEST}": b'["../thesis.tex"]'})
    replace_build(tmp_path / "site", {"index.html": b"1"})
    assert (tmp_path / "thesis.tex").read_bytes() == b"mine"


def test_the_build_after_an_interrupted_one_recovers(tmp_path, monkeypatch):
    replace = Path.replace

    def interrupt(draft, path):
        if path.name == "b.html":
            raise KeyboardInterrupt
        replace(draft, path)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", interrupt)
        replace_build(tmp_path, {"a.html": b"1", "b.html": b"1"})
    replace_build(tmp_path, {"b.html": b"2"})
    assert contents(tmp_path) == {"b.html": b"2"}
