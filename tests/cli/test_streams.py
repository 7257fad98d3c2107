"""--lines and --column."""

import json
import os
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

from idiomsmith.tables import lines

OLD, NEW = "He spilled the beans.", "He revealed the secret."


def test_lines_keep_their_places_and_ends(cli):
    stdin = f"{OLD}\r\n\n  \nA\u2028zebra\n{OLD}".encode()
    assert cli("simplify", "--lines", stdin=stdin).out == f"{NEW}\r\n\n  \nA\u2028zebra\n{NEW}\n"
    assert [bool(line) for line in cli("find", "--lines", stdin=stdin).out.splitlines()] == [1, 0, 0, 0, 1]
    objects = cli("simplify", "--lines", "--json", stdin=stdin).out.splitlines()
    assert [json.loads(line)["text"] for line in objects] == [OLD, "", "  ", "A\u2028zebra", OLD]


def test_a_line_that_the_verb_refuses_passes_through(cli):
    ran = cli("fill", "--lines", stdin=b"\nNo blank.\n")
    assert (ran.status, ran.out) == (0, "\nNo blank.\n")
    assert ran.err.startswith("warning: line 2 passed through: the text has no blank")


def test_undecodable_and_overlong_lines_pass_through(cli, monkeypatch):
    monkeypatch.setattr(lines, "LONGEST_LINE", 40)
    bad = b"\x81 " + OLD.encode() + b"\n" + OLD.encode() * 2 + b"\na\0b\n"
    ran = cli("simplify", "--lines", "--output", "out", stdin=bad + OLD.encode())
    assert Path("out").read_bytes() == bad + f"{NEW}\n".encode()
    assert [line.split()[2] for line in ran.err.splitlines()] == ["1", "2", "3"]
    assert len([json.loads(line) for line in cli("find", "--lines", "--json", stdin=bad).out.splitlines()]) == 3


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f'id,text\r\n"007",{OLD}\r\n\r\n,\r\n', f'id,text,new\r\n"007",{OLD},{NEW}\r\n\r\n,,\r\n'),
        ('Title\n Text ;n\n"a;\n""b""";1,5', 'Title\n Text ;n;new\n"a;\n""b""";1,5;"a;\n""b"""'),
        (f'text\tn\n"Hi," I said. {OLD}\t1\n', f'text\tn\tnew\n"Hi," I said. {OLD}\t1\t"Hi," I said. {NEW}\n'),
        (f'{{"n":1.10,"text":"{OLD}"}}\n\n', f'{{"n":1.10,"text":"{OLD}", "new": "{NEW}"}}\n\n'),
        ('{"text": null}', '{"text": null, "new": null}'),
    ],
    ids=["csv", "semicolons", "tsv", "json lines", "null"],
)
def test_a_column_is_added_and_the_rest_stays(cli, before, after):
    ran = cli("simplify", "--column", "text", "--into", "new", stdin=before.encode())
    assert (ran.status, ran.out, ran.err) == (0, after, "")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_stdout_is_utf8_and_a_file_keeps_its_encoding(cli, save, encoding):
    path, expected = save("a.csv", f"n,text\né,{OLD}\n".encode(encoding)), f"n,text,text_simplify\né,{OLD},{NEW}\n"
    assert cli("simplify", "--column", "text", "--file", path).out == expected
    cli("simplify", "--column", "text", "--file", path, "--output", path)
    assert path.read_bytes() == expected.encode(encoding)


@pytest.mark.parametrize(
    ("head", "broken", "good"),
    [
        ("id,text", ['1,"open', "2,a,b", "3"], f'4,"{OLD}"'),
        ('{"text": ""}', ["{", "[1]", '{"a": 1}', '{"text": 1}', '{"text": "", "new": 1}'], f'{{"text": "{OLD}"}}'),
    ],
)
def test_broken_rows_are_reported_and_kept(cli, head, broken, good):
    ran = cli("simplify", "--column", "text", "--into", "new", stdin="\n".join([head, *broken, good]).encode())
    _, *middle, last = ran.out.split("\n")
    assert all(row.startswith(old.rstrip("}")) for row, old in zip(middle, broken, strict=True))
    assert [int(line.split()[2]) for line in ran.err.splitlines()] == list(range(2, 2 + len(broken)))
    assert NEW in last


def test_json_puts_the_whole_result_in_the_column(cli):
    row = json.loads(cli("find", "--column", "text", "--json", stdin=json.dumps({"text": OLD}).encode()).out)
    assert row["text_find"]["idioms"][0]["idiom"] == "spill the beans"


@pytest.mark.parametrize("flags", [["--lines"], ["--column", "text"]])
def test_memory_does_not_grow_with_the_input(cli, save, flags):
    def peak(rows):
        path = save("a.csv", "text,padding\n" + f"a,{'x' * 2000}\n" * rows)
        tracemalloc.start()
        assert cli("fill", *flags, "--file", path, "--output", os.devnull).status == 0
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    cli("find", "A zebra.")
    assert peak(1000) < peak(100) + 500_000


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_pipe_is_answered_at_once_with_a_bar_and_may_close(environment):
    terminal, stderr = os.openpty()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr}
    with subprocess.Popen(["idiomsmith", "simplify", "--lines"], env=environment, bufsize=0, **pipes) as process:
        for _ in range(2):
            process.stdin.write(f"{OLD}\n".encode())
            assert process.stdout.readline() == f"{NEW}\n".encode()
        process.stdout.close()
        process.stdin.write(b"One more.\n")
        assert process.wait(30) == 0
    shown = os.read(terminal, 65536).decode(errors="replace")
    os.close(terminal)
    os.close(stderr)
    assert "line 2" in shown
    assert "rror" not in shown
