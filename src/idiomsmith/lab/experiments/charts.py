"""Line charts as inline SVG."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from statistics import fmean

Points = Sequence[tuple[float, float]]
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")  # Okabe and Ito's
_LEFT, _TOP, _WIDTH, _HEIGHT, _LEGEND = 56, 12, 440, 200, 190
_TICKS, _POINTS = 4, 120


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    series: Mapping[str, Points]


def smoothed(losses: Sequence[float]) -> Points:
    """By step, as the mean over a window of steps."""
    window = max(1, math.ceil(len(losses) / _POINTS))
    return [(at + 1, fmean(losses[at : at + window])) for at in range(0, len(losses), window)]


def svg(chart: Chart) -> str:
    """The vertical axis starts at zero."""
    points = [point for line in chart.series.values() for point in line]
    x_low = min((x for x, _ in points), default=0)
    x_span = max((x for x, _ in points), default=0) - x_low or 1
    y_span = max((y for _, y in points), default=0) or 1
    right, bottom = _LEFT + _WIDTH, _TOP + _HEIGHT
    parts = []
    for share in (tick / _TICKS for tick in range(_TICKS + 1)):
        y = bottom - share * _HEIGHT
        parts.append(f'<path d="M{_LEFT} {y}H{right}" stroke="#ddd"/>')
        parts.append(_text(_LEFT - 6, y + 4, f"{share * y_span:.3g}", "end"))
        parts.append(_text(_LEFT + share * _WIDTH, bottom + 16, f"{round(x_low + share * x_span, 2):g}"))
    for number, (name, line) in enumerate(chart.series.items()):
        stroke = f'fill="none" stroke="{_COLOURS[number % len(_COLOURS)]}" stroke-width="1.8"'
        path = (f"{_LEFT + (x - x_low) / x_span * _WIDTH:.1f},{bottom - y / y_span * _HEIGHT:.1f}" for x, y in line)
        parts.append(f'<polyline points="{" ".join(path)}" {stroke}/>')
        parts.append(f'<path d="M{right + 12} {_TOP + 8 + 18 * number}h18" {stroke}/>')
        parts.append(_text(right + 36, _TOP + 12 + 18 * number, name, "start"))
    parts.append(_text(_LEFT + _WIDTH / 2, bottom + 34, chart.x_label))
    parts.append(f'<g transform="rotate(-90)">{_text(-_TOP - _HEIGHT / 2, 12, chart.y_label)}</g>')
    frame = f'viewBox="0 0 {right + _LEGEND} {bottom + 42}" role="img" aria-label="{escape(chart.title)}"'
    return f'<svg {frame} font-size="12">{"".join(parts)}</svg>'


def svg_file(chart: Chart) -> str:
    """A document of its own, which stays legible on a dark page."""
    opening, _, rest = svg(chart).partition(">")
    namespace = 'xmlns="http://www.w3.org/2000/svg" font-family="sans-serif"'
    return f'{opening} {namespace}><rect width="100%" height="100%" fill="#fff"/>{rest}\n'


def file_name(chart: Chart) -> str:
    """Its title, in letters, digits and hyphens."""
    return "-".join(re.findall("[a-z0-9]+", chart.title.lower())) + ".svg"


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{escape(text)}</text>'
