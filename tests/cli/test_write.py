"""`simplify --file` with --diff, --output and --write."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from idiomsmith.editor import Editor

OLD = "# Café\r\n\r\nHe spilled the *beans*.\n`spill the beans` “He kicked the bucket.”  "
NEW = OLD.replace("spilled the *beans*", "revealed the *secret*")
posix = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and fork")

KILL_AT_EVERY_LINE = """
import itertools, os, pathlib, signal, sys, stubbed
path = pathlib.Path("a.md")
old, arguments = path.read_bytes(), ["simplify", "--file", "a.md", "--write"]
stubbed.main(arguments, stubbed.stubs.NETWORKS)
for last in itertools.count():
    path.write_bytes(old)
    if not os.fork():
        steps = itertools.count()
        def trace(frame, event, _):
            if frame.f_code.co_name not in ("simplify_file", "replacing", "staged"):
                return None
            if event == "line" and next(steps) == last:
                os.kill(os.getpid(), signal.SIGKILL)
            return trace
        sys.settrace(trace)
        os._exit(stubbed.main(arguments, stubbed.stubs.NETWORKS))
    if not os.WIFSIGNALED(os.wait()[1]):
        break
    print(path.read_bytes().hex(), flush=True)
"""


@posix
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_write_keeps_encoding_line_ends_and_mode(cli, save, encoding):
    path = save("a.md", OLD.encode(encoding))
    path.chmod(0o751)
    ran = cli("simplify", "--file", path, "--write")
    assert (ran.status, ran.out) == (0, "")
    assert 'a.md:4:23: kept "kicked the bucket", as it is quoted' in ran.err
    assert path.read_bytes() == NEW.encode(encoding)
    assert path.stat().st_mode & 0o777 == 0o751
    assert list(Path().iterdir()) == [path]


def test_output_and_stdout_leave_the_file(cli, save):
    path, everything = save("a.md", OLD), NEW.replace("kicked the bucket", "died")
    assert cli("simplify", "--file", path).out == everything
    assert cli("simplify", "--file", path, "--no-quotes").out == NEW
    cli("simplify", "--file", path, "--output", "b.md")
    cli("simplify", "--file", path, "--output", "c.md", "--quotes")
    assert [Path(name).read_bytes().decode() for name in ("a.md", "b.md", "c.md")] == [OLD, NEW, everything]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_diff_applies_and_equals_a_write(cli, save, encoding):
    text = ("He kicked the\nbucket. He spilled the beans.\n" * 2 + "a\n" * 9) * 2 + OLD
    path, twin = save("a b.md", text.encode(encoding)), save("twin.md", text.encode(encoding))
    patch = cli("simplify", "--file", path, "--diff").out
    subprocess.run(["git", "apply", "-p0"], input=patch.encode(), check=True, capture_output=True)
    cli("simplify", "--file", twin, "--write")
    assert path.read_bytes() == twin.read_bytes() != text.encode(encoding)
    assert cli("simplify", "--file", path, "--diff").out == ""


def test_a_file_with_nothing_to_change_is_not_touched(cli, save):
    before = save("a.md", "A zebra.").stat()
    cli("simplify", "--file", "a.md", "--write")
    assert (Path("a.md").stat().st_ino, Path("a.md").stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


@posix
def test_a_link_stays_and_its_target_changes(cli, save):
    target = save("real/a.md", OLD)
    Path("link.md").symlink_to(target)
    cli("simplify", "--file", "link.md", "--write")
    assert Path("link.md").is_symlink()
    assert target.read_bytes() == NEW.encode()


def test_a_read_only_file_is_refused(cli, save):
    save("a.md", OLD).chmod(0o444)
    assert "read-only" in cli("simplify", "--file", "a.md", "--write").err
    assert Path("a.md").read_bytes() == OLD.encode()


def test_a_save_by_someone_else_is_not_overwritten(cli, save, monkeypatch):
    simplify = Editor.simplify

    def meanwhile(self, text, *arguments, **options):
        if text == OLD:
            save("a.md", "Newer.")
        return simplify(self, text, *arguments, **options)

    monkeypatch.setattr(Editor, "simplify", meanwhile)
    assert cli("simplify", "--file", save("a.md", OLD), "--write").status == 2
    assert Path("a.md").read_text() == "Newer."


@pytest.mark.parametrize(
    ("name", "flags", "expected", "warning"),
    [
        ("a.txt", [], "spilled the beans", "cp1252 cannot hold"),
        ("a.txt", ["--lines"], "spilled the beans", "line 1 passed through"),
        ("a.html", [], "told &#321;ukasz", "1 idiom"),
    ],
)
def test_words_that_the_encoding_cannot_hold_lose_nothing(cli, save, name, flags, expected, warning):
    entry = (
        'headword = "spill the beans"\nrole = "verb"\n[[idiom.sense]]\ndefinition = "x"\nsubstitutes = ["tell Łukasz"]'
    )
    path = save(name, "René spilled the beans.\n".encode("cp1252"))
    ran = cli("simplify", "--file", path, "--output", path, "--lexicon", save("x.toml", f"[[idiom]]\n{entry}"), *flags)
    assert path.read_bytes() == f"René {expected}.\n".encode("cp1252")
    assert warning in ran.err


@posix
def test_a_kill_at_any_step_leaves_the_old_file_or_the_new(cli, save, environment):
    save("a.md", OLD)
    ran = subprocess.run([sys.executable, "-c", KILL_AT_EVERY_LINE], env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert set(ran.stdout.split()) == {OLD.encode().hex(), NEW.encode().hex()}
    assert cli("check").out.count("\n") == 1  # the drafts that a kill leaves are not documents
