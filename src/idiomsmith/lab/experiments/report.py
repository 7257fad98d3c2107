"""A report: headings, paragraphs, tables and charts, as one self-contained page or as Markdown."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

from idiomsmith.lab.experiments.charts import Chart, file_name, svg
from idiomsmith.lab.experiments.tables import Runs, Table
from idiomsmith.lab.training import outputs

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1rem; color: #1a1a1a }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .7rem; border-bottom: 1px solid #ddd; text-align: left; vertical-align: top }
figure { margin: 1.5rem 0; overflow-x: auto } figcaption { font-weight: 600 } figure p { color: #555 }
figure.chart { display: inline-block; width: min(100%, 37rem); margin: .5rem 0 }
"""


@dataclass(frozen=True)
class Heading:
    text: str


Piece = Heading | str | Table | Chart  # a string is a paragraph


def sample_table(title: str, methods: Mapping[str, Runs], line: int) -> Table:
    """One test line, counted from 0, as each method's first seed wrote it in the end. Some method must have run."""
    firsts = {method: runs[0] for method, runs in methods.items() if runs}
    folder = next(iter(firsts.values())).folder
    rows = [["input", outputs.lines(folder, "source")[line]], ["reference", outputs.lines(folder, "reference-1")[line]]]
    rows += [[method, outputs.lines(run.folder, f"epoch-{max(run.metrics)}")[line]] for method, run in firsts.items()]
    return Table(title, ["system", "sentence"], rows)


def as_html(title: str, pieces: Sequence[Piece]) -> str:
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    head += f"<title>{escape(title)}</title><style>{_STYLE}</style>"
    body = "\n".join([f"<h1>{escape(title)}</h1>", *map(_html, pieces)])
    return f'<!doctype html>\n<html lang="en"><head>{head}</head>\n<body>\n{body}\n</body></html>\n'


def as_markdown(pieces: Sequence[Piece], images: bool = False) -> str:
    """A chart is left out, or with `images` is a link to its file."""
    return "\n\n".join(_markdown(piece) for piece in pieces if images or not isinstance(piece, Chart))


def _html(piece: Piece) -> str:
    if isinstance(piece, str):
        return f"<p>{escape(piece)}</p>"
    if isinstance(piece, Heading):
        return f"<h2>{escape(piece.text)}</h2>"
    caption = f"<figcaption>{escape(piece.title)}</figcaption>"
    if isinstance(piece, Chart):
        return f'<figure class="chart">{caption}{svg(piece)}</figure>'
    rows = "\n".join([_row("th", piece.header), *(_row("td", row) for row in piece.rows)])
    return f"<figure>{caption}<table>{rows}</table>{_html(piece.note) if piece.note else ''}</figure>"


def _row(tag: str, cells: Sequence[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def _markdown(piece: Piece) -> str:
    if isinstance(piece, Chart):
        return f"**{_plain(piece.title)}**\n\n![{_plain(piece.title)}]({file_name(piece)})"
    if isinstance(piece, str):
        return _plain(piece)
    if isinstance(piece, Heading):
        return f"### {_plain(piece.text)}"
    rows = ["| " + " | ".join(map(_plain, row)) + " |" for row in (piece.header, *piece.rows)]
    rows.insert(1, "|" + "---|" * len(piece.header))
    return "\n\n".join(filter(None, [f"**{_plain(piece.title)}**", "\n".join(rows), _plain(piece.note)]))


def _plain(text: str) -> str:
    return re.sub(r"[\\|<*`]|\](?=\()", r"\\\g<0>", text)
