"""Patches apply with git, whatever the file's encoding and name."""

import os
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiomsmith.errors import InputError
from idiomsmith.formats.diff import patch
from idiomsmith.results import Edit, Rewrite
from idiomsmith.text.decoding import decode
from idiomsmith.text.edits import apply

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def check(folder, name, data, changes, encoding=None):
    file = decode(data, name, encoding)
    edits = tuple(Edit(start, end, file.text[start:end], new, None, 1.0) for start, end, new in changes)
    rewrite = Rewrite(file.text, apply(file.text, edits), edits)
    (folder / name).write_bytes(data)
    written = b"".join(patch(rewrite, name, file))
    subprocess.run(["git", "apply", "-p0"], input=written, cwd=folder, check=True, capture_output=True)
    assert (folder / name).read_bytes() == file.encode(rewrite.output)
    return written


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "mac-roman", "gb18030"])
def test_a_patch_is_in_the_files_encoding(tmp_path, encoding):
    check(tmp_path, "é.md", "Café “old”\r\nNaïve\r\n".encode(encoding), [(6, 9, "née")], encoding)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32"])
def test_a_file_that_git_takes_for_binary_is_refused(tmp_path, encoding):
    with pytest.raises(InputError, match=r"is UTF-.*git takes for binary.*--write"):
        check(tmp_path, "a.md", "Some old words.\n".encode(encoding), [(5, 8, "new")])


@pytest.mark.skipif(os.name != "posix", reason="needs any character in a name")
@pytest.mark.parametrize("name", ["a b.md", '"a".md', "a\\b.md", "a\tb.md", "a\nb.md", "é\x1b[2J.md"])
def test_any_name_applies_and_brings_no_control_character(tmp_path, name):
    assert b"\x1b" not in check(tmp_path, name, b"old\n", [(0, 3, "new")])


@given(text=st.text("a\n", min_size=1, max_size=30), data=st.data())
def test_any_edits_apply(tmp_path_factory, text, data):
    places = sorted(data.draw(st.lists(st.integers(0, len(text)), min_size=2, max_size=6)))
    spans = zip(places[::2], places[1::2], strict=False)
    changes = [(start, end, data.draw(st.text("b\n", min_size=int(start == end), max_size=3))) for start, end in spans]
    check(tmp_path_factory.mktemp("patch"), "a.txt", text.encode(), changes)
