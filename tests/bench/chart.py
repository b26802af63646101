"""Draws how many times faster than its peer each row is, as bars on a logarithmic axis."""

import math
from html import escape

from measure import Row

WIDTH, LABELS, TOP, PITCH, BAR = 760, 330, 52, 26, 16
FASTER, SLOWER, INK, RULE = "#2f7d6d", "#c47a3a", "#24292f", "#d0d7de"


def text(x: float, y: float, words: str, anchor: str = "start", weight: str = "normal") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" font-weight="{weight}">{escape(words)}</text>'


def upright(x: float, top: float, bottom: float, colour: str, width: int = 1) -> str:
    return f'<path d="M{x:.0f} {top:.0f}V{bottom:.0f}" stroke="{colour}" stroke-width="{width}"/>'


def chart(rows: list[Row], device: str) -> str:
    ratios = [1.0, *(ratio for row in rows for ratio in (row.ratio, row.least_ratio))]
    least, most = math.floor(math.log2(min(ratios))), math.floor(math.log2(max(ratios))) + 1
    bottom = TOP + PITCH * len(rows)

    def x_of(ratio: float) -> float:
        return LABELS + (WIDTH - LABELS - 70) * (math.log2(ratio) - least) / (most - least)

    parts = [text(12, 22, "The peer's time over libterrain's; a black mark is the target", weight="bold"),
             text(12, 40, device)]
    for power in range(least, most + 1):
        parts += [upright(x_of(2 ** power), TOP, bottom, RULE),
                  text(x_of(2 ** power), bottom + 16, f"1/{2 ** -power}" if power < 0 else f"{2 ** power}", "middle")]
    for y, row in zip(range(TOP + (PITCH - BAR) // 2, bottom, PITCH), rows):
        left, right = sorted((x_of(1), x_of(row.ratio)))
        parts += [text(LABELS - 12, y + 12, f"{row.name}: {row.peer}", "end"),
                  f'<rect x="{left:.0f}" y="{y}" width="{right - left:.0f}" height="{BAR}" '
                  f'fill="{FASTER if row.ratio >= 1 else SLOWER}"/>',
                  upright(x_of(row.least_ratio), y - 3, y + BAR + 3, INK, 2),
                  text(WIDTH - 12, y + 12, f"{row.ratio:.{1 if row.ratio >= 1 else 2}f}×", "end", "bold")]
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 28}" font-family="sans-serif" '
        f'font-size="12" fill="{INK}">', '<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>\n"])
