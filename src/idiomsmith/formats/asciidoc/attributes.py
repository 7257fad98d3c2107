"""What the lines in square brackets say of the block under them."""

import re
from dataclasses import dataclass, field

LINE = re.compile(r"""\[(?:[\w.#%{,"'].*|\[[\w:].*\])?\]$""")
_NAMED = re.compile(r"""(?<![\w-])([\w-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^,\]]*+))""")
_STYLE = re.compile(r"""\[\s*+["']?([\w-]++)(?!\s*+=)""")
_SHORT_OPTION = re.compile(r"%([\w-]++)")


@dataclass
class Attributes:
    """`style` is the first word, as in `[source,ruby]`."""

    style: str = ""
    named: dict[str, str] = field(default_factory=dict)
    options: set[str] = field(default_factory=set)

    def add(self, line: str) -> None:
        """Take in one more line."""
        if style := _STYLE.match(line):
            self.style = style[1]
        named = {name: "".join(value) for name, *value in _NAMED.findall(line)}
        self.named |= named
        self.options.update(_SHORT_OPTION.findall(line.partition(",")[0]))
        self.options.update(re.findall(r"[\w-]+", named.get("options") or named.get("opts") or ""))
