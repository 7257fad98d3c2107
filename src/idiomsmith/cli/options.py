"""The arguments and flags that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


class Level(StrEnum):
    opaque = "opaque"
    all = "all"


class Device(StrEnum):
    cpu = "cpu"
    cuda = "cuda"


class Syntax(StrEnum):
    text = "text"
    markdown = "markdown"
    html = "html"
    subtitles = "subtitles"


Text = Annotated[
    str | None, Argument(metavar="[TEXT]", help="The text. Without it: --file, or standard input.", show_default=False)
]
File = Annotated[Path | None, Option("--file", "-f", help="Read the text from this file.")]
Lines = Annotated[bool, Option("--lines", help="Treat each line as an item, and print one line for it.")]
Column = Annotated[
    str | None, Option("--column", metavar="NAME", help="Read this column of CSV, TSV or JSON Lines, and add a result.")
]
Into = Annotated[str | None, Option("--into", metavar="NAME", help="The result column. By default, as in text_find.")]
Output = Annotated[
    Path | None, Option("--output", "-o", metavar="FILE", help="Write here, in the input's encoding, once all is done.")
]
SyntaxOption = Annotated[
    Syntax | None, Option("--syntax", help="The markup to protect. By default, from the suffix.", show_default=False)
]
Config = Annotated[
    Path | None, Option("--config", metavar="FILE", help="Use these settings, not the nearest idiomsmith.toml.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON object per item.")]
Top = Annotated[
    int | None, Option("--top", help="How many candidates to offer, the best included.", show_default=False)
]
MinScore = Annotated[
    float | None, Option("--min-score", help="Leave out what scores lower (0 to 1).", show_default=False)
]
Always = Annotated[bool, Option("--always", help="Make a sentence's best edit even where none is good enough.")]
All = Annotated[bool, Option("--all", help="Also list the idioms that are meant literally.")]
LevelOption = Annotated[
    Level | None, Option("--level", help="Opaque idioms only, or everyday phrases too.", show_default=False)
]
Models = Annotated[
    list[Path] | None, Option("--model", metavar="DIR", help="A model folder from `idiomsmith train`. Repeatable.")
]
DeviceOption = Annotated[Device, Option("--device", help="cuda needs the package onnxruntime-gpu.")]
Lexicons = Annotated[
    list[Path] | None, Option("--lexicon", metavar="FILE", help="Add or override entries. Repeatable.")
]
