#!/usr/bin/env python3
"""Draws a chart by layer, as SVG, from the JSON that `snn-compare --json` writes."""

import argparse
import json
import math
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path

WIDTH, LEFT, RIGHT, TOP = 860, 230, 120, 104
BAR, GAP = 8, 9
INK, FAINT, GRID, LOSS = "#1f2328", "#59636e", "#d8dee4", "#b3261e"
OURS, THEIRS = "#1a66c2", "#e69f00"
PEER_NAMES = {"onednn": "oneDNN", "cudnn": "cuDNN", "cublas": "cuBLAS", "clblast": "CLBlast"}


@dataclass
class Row:
    """A layer, with the microseconds of all its occurrences together."""

    label: str
    ours: float
    theirs: float


@dataclass
class Comparison:
    title: str
    device: str
    own_name: str
    peer_name: str
    rows: list[Row]


def read(path: Path, peer: str | None) -> Comparison:
    data = json.loads(path.read_bytes())
    totals = data["total_microseconds"] or {}
    peers = [name for name in totals if name not in ("snn", "untuned") and totals[name]]
    if not totals.get("snn") or not peers:
        raise ValueError("snn and a peer must both have timed every layer")
    if peer and peer not in peers:
        raise ValueError(f"it has no total for {peer}, only for {', '.join(peers)}")
    chosen = peer or min(peers, key=lambda name: float(totals[name]))
    rows = [
        Row(
            layer["name"] + (f" ×{layer['count']}" if layer["count"] > 1 else ""),
            layer["count"] * layer["microseconds"]["snn"],
            layer["count"] * layer["microseconds"][chosen],
        )
        for layer in data["layers"]
    ]
    return Comparison(
        f"{data['title']}, {data['mode']}",
        f"{data['device']} ({data['platform']} {data['driver']})",
        "snn, tuned" if data["tuned"] else "snn, untuned",
        f"{PEER_NAMES.get(chosen, chosen)} {data[chosen + '_version']}",
        rows,
    )


def text(x: float, y: float, words: str, anchor: str = "start", colour: str = INK, extra: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}"{extra}>{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.0f}" width="{width:.1f}" height="{height:.0f}" fill="{colour}"/>'


def tick_step(longest: float) -> float:
    """The least of 1, 2 or 5 times a power of ten that spans the bars in six steps."""
    power = 10.0 ** math.floor(math.log10(longest / 6))
    return next(factor * power for factor in (1, 2, 5, 10) if 6 * factor * power >= longest)


def draw_heading(comparison: Comparison) -> list[str]:
    ours, theirs = sum(row.ours for row in comparison.rows), sum(row.theirs for row in comparison.rows)
    title = f"{comparison.title}: ratio {theirs / ours:.2f}"
    parts = [
        text(16, 28, title, extra=' font-size="16" font-weight="bold"'),
        text(16, 47, comparison.device, colour=FAINT),
        text(WIDTH - 16, TOP - 10, "peer ÷ snn", "end", FAINT),
    ]
    legend = ((LEFT, OURS, comparison.own_name, ours), (LEFT + 260, THEIRS, comparison.peer_name, theirs))
    for x, colour, name, total in legend:
        parts += [box(x, 62, 10, 10, colour), text(x + 16, 71, f"{name}: {total:,.0f} µs in all")]
    return parts


def draw(comparison: Comparison) -> str:
    pitch = 2 * BAR + GAP
    bottom = TOP + pitch * len(comparison.rows)
    longest = max(max(row.ours, row.theirs) for row in comparison.rows)
    step = tick_step(longest)
    ticks = math.ceil(longest / step)
    scale = (WIDTH - LEFT - RIGHT) / (ticks * step)

    parts = [box(0, 0, WIDTH, bottom + 36, "#ffffff"), *draw_heading(comparison)]
    for tick in range(ticks + 1):
        x = LEFT + tick * step * scale
        parts += [box(x, TOP - 4, 1, bottom - TOP + 4, GRID), text(x, TOP - 10, f"{tick * step:,g}", "middle", FAINT)]
    for index, row in enumerate(comparison.rows):
        y = TOP + index * pitch
        ratio = row.theirs / row.ours
        parts += [
            text(LEFT - 8, y + BAR + 4, row.label, "end"),
            box(LEFT, y, row.ours * scale, BAR, OURS),
            box(LEFT, y + BAR, row.theirs * scale, BAR, THEIRS),
            text(WIDTH - 16, y + BAR + 4, f"{ratio:.2f}", "end", LOSS if round(ratio, 2) < 1 else INK),
        ]
    caption = "Microseconds, for all occurrences of a layer together. Shorter is faster."
    parts.append(text(LEFT, bottom + 20, caption, colour=FAINT))
    size = f'width="{WIDTH}" height="{bottom + 36}" viewBox="0 0 {WIDTH} {bottom + 36}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12" role="img">'
    return "\n".join([opening, f"<title>{escape(comparison.title)}: time by layer</title>", *parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("json", type=Path, help="the comparison")
    parser.add_argument("svg", type=Path, help="the chart to write")
    parser.add_argument("--peer", help="such as cudnn; by default the one with the lowest total")
    arguments = parser.parse_args()
    try:
        chart = draw(read(arguments.json, arguments.peer))
        arguments.svg.write_text(chart, encoding="utf-8")
    except OSError as error:
        sys.exit(f"{parser.prog}: {error.filename}: {error.strerror}")
    except (KeyError, TypeError, json.JSONDecodeError) as error:
        sys.exit(f"{parser.prog}: {arguments.json}: this is not what snn-compare --json writes ({error})")
    except ValueError as error:
        sys.exit(f"{parser.prog}: {arguments.json}: {error}")


if __name__ == "__main__":
    main()
