"""Running a verb over the command's input."""

import json
import logging
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from idiomsmith.cli import render
from idiomsmith.errors import InputError
from idiomsmith.results import Findings, Rewrite
from idiomsmith.text.decoding import decode, read_file

logger = logging.getLogger("idiomsmith")
_BREAKS_A_LINE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


@dataclass(frozen=True)
class Job:
    text: str | None
    file: Path | None
    lines: bool
    json: bool
    models: list[Path] | None
    lexicons: list[Path] | None

    def run(self, verb: str, **options: Any) -> None:
        from idiomsmith.api import Idiomsmith

        text = self._read()
        method = getattr(Idiomsmith(self.models, self.lexicons), verb)
        options = {name: value for name, value in options.items() if value is not None}
        blank = method("", **options)  # refuses bad options once, not on every line
        if not self.lines:
            if text:
                self._print(verb, method(text, **options), "\n" if self.text is not None else "")
            return
        for number, (line, ending) in enumerate(re.findall(r"(?!\Z)([^\n]*?)(\r?\n|\Z)", text), 1):
            try:
                result = method(line, **options)
            except InputError as error:
                logger.warning("line %d passed through: %s", number, error)
                result = Rewrite(line, line) if isinstance(blank, Rewrite) else Findings(line)
            self._print(verb, result, ending or "\n")

    def _read(self) -> str:
        if self.text is not None and self.file is not None:
            raise InputError("both TEXT and --file were given; give one")
        if self.file is not None:
            return read_file(self.file).text
        if self.text is not None:
            if not self.text.strip():
                raise InputError('the text is empty; give some in quotes, as in "She threw in the towel."')
            return self.text
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("no text was given; give TEXT or --file, or pipe some in")
        return decode(sys.stdin.buffer.read(), "standard input").text

    def _print(self, verb: str, result: Findings | Rewrite, ending: str) -> None:
        if self.json:
            print(json_line(result.to_dict()), flush=True)
        elif isinstance(result, Rewrite):
            render.rewrite(result, ending, self.lines)
        else:
            render.findings(result, self.lines, detailed=verb == "explain")


def json_line(value: Any) -> str:
    """Readable JSON that every reader sees as one line."""
    return _BREAKS_A_LINE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))
