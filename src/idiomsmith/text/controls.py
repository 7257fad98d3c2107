"""Showing control characters, which a terminal or a CI log would otherwise obey."""

import re

# C0 without the tab, DEL, C1, the overrides of writing direction, and undecodable bytes in the range of C1.
_CONTROLS = r"\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202d\u202e\udc80-\udc9f"
_IN_A_LINE = re.compile(rf"[{_CONTROLS}\r\n]")
_IN_LINES = re.compile(rf"[{_CONTROLS}]|\r(?!\n)")
_PICTURES = 0x2400  # Unicode has one for each character of C0, in order


def visible(text: str, lines: bool = False) -> str:
    """`text` with a printable sign for each control character, so offsets hold. `lines` lets line ends stay."""
    return (_IN_LINES if lines else _IN_A_LINE).sub(_sign, text)


def _sign(control: re.Match[str]) -> str:
    return chr(_PICTURES + ord(control[0])) if control[0] < " " else "\N{REPLACEMENT CHARACTER}"
