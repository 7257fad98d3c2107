"""Files and streams are decoded alike."""

import io

import pytest

from idiomsmith import InputError
from idiomsmith.tables.lines import Lines
from idiomsmith.text.decoding import decode

TEXTS = [
    "",
    "a",
    "é",
    "“”",
    "Café",
    "€40",
    "She’s fine\r\n",
    "id\n1,2,£\n",
    "JOSÉ’S café\n",
    "# T\n\n|--|--|\n```{}{}$$%%```é\n",
    "“é” — ½",
]


def streamed(data, encoding=None):
    return "".join(line.text + line.ending for line in Lines(io.BytesIO(data), "pipe", encoding))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", TEXTS)
def test_a_file_and_a_stream_give_the_text_and_writing_keeps_the_bytes(text, encoding):
    file = decode(data := text.encode(encoding), "file")
    assert (file.text, streamed(data), file.encode(text)) == (text, text, data)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_needs_no_mark(encoding):
    assert decode("Hi.\r\nShe’s here.\r\n".encode(encoding), "file").encoding == encoding


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("plain", [65_535, 200_000])
def test_the_first_accent_may_come_late(encoding, plain):
    text = ("plain\n" * plain)[:plain] + "’s café\n"
    assert decode(text.encode(encoding), "file").text == streamed(text.encode(encoding)) == text


def test_a_mixed_file_is_read_in_the_encoding_of_its_first_accent():
    data = "café\n".encode("cp1252") + "café\n".encode()
    assert decode(data, "file").text == streamed(data) == "café\ncafÃ©\n"


@pytest.mark.parametrize(("saved", "named"), [("koi8-r", "KOI8_R"), ("utf-16", "utf16"), ("utf-8-sig", "utf-8-sig")])
def test_a_named_encoding_overrides_detection(saved, named):
    file = decode(data := "Привет\n".encode(saved), "file", named)
    assert (file.text, streamed(data, named), file.encode(file.text)) == ("Привет\n", "Привет\n", data)


@pytest.mark.parametrize("name", ["klingon", "zip"])
def test_an_unknown_encoding(name):
    with pytest.raises(InputError, match="there is no encoding"):
        decode(b"a", "file", name)


@pytest.mark.parametrize("flags", [["--write"], ["--lines", "--output", "a.txt"]])
def test_the_command_writes_in_the_named_encoding(stub_cli, tmp_path, monkeypatch, flags):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "a.txt").write_bytes("Пётр spilled the beans.\n".encode("koi8-r"))
    assert stub_cli("check", "--encoding", "koi8-r", path).status == 1
    stub_cli("simplify", "--encoding", "koi8-r", "--file", "a.txt", *flags)
    assert path.read_bytes() == "Пётр revealed the secret.\n".encode("koi8-r")
