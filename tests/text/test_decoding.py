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


@pytest.mark.parametrize(
    ("command", "has_flag"),
    [
        ("check a.txt", True),
        ("check -", True),
        ("find --file a.txt", True),
        ("find --lines --file a.txt", True),
        ("simplify --file a.txt --write", True),
        ("find --lexicon a.txt Hello", False),
        ("check --config a.txt -", False),
        ("evaluate --source a.txt --output a.txt --reference a.txt --metrics bleu", False),
    ],
)
def test_a_guess_names_the_flag_only_where_it_applies(stub_cli, tmp_path, monkeypatch, command, has_flag):
    if command.startswith("evaluate"):
        pytest.importorskip("sacrebleu")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_bytes(data := "# Café\n".encode("cp1252"))
    notice = next(it for it in stub_cli(*command.split(), stdin=data).err.splitlines() if "Windows-1252" in it)
    assert ("--encoding" in notice) == has_flag


@pytest.mark.parametrize("data", [b"caf\xc3\xa9\n\xe9", b"\0\0\xd8\xff\xfe\xdc\0\xd8" * 9])
@pytest.mark.parametrize("has_flag", [True, False])
def test_so_does_a_refusal(data, has_flag):
    with pytest.raises(InputError) as refusal:
        decode(data, "file", has_flag=has_flag)
    assert ("--encoding" in str(refusal.value)) == has_flag
