"""Turns the record of scripts/bench into the tables and the chart of docs/performance.md.

Given no folder of peers after the record, it only prints the table.
"""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from html import escape
from importlib.metadata import version
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
START, END = "<!-- scripts/bench writes from here -->", "<!-- to here -->"
SCALING = "Scaling: "
CHARTED = ("Orbit shader, 1M", "Curl shader, 1M", "Births, deaths, drag")


@dataclass
class Figure:
    name: str
    value: float
    unit: str
    relation: str  # "at least" or "at most"; empty if there is no target
    target: float

    def text(self) -> str:
        return digits(self.value) + ("×" if self.unit == "x" else " " + self.unit)

    def is_met(self) -> bool:
        return (
            self.value >= self.target if self.relation == "at least" else self.value <= self.target
        )


Races = dict[str, list[Figure]]


def digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def read_record(path: str) -> Races:
    races: Races = {}
    for line in Path(path).read_text(encoding="utf-8").splitlines():
        title, name, value, unit, relation, target = line.split("\t")
        races.setdefault(title, []).append(
            Figure(name, float(value), unit, relation, float(target))
        )
    return races


def output_of(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def first_version(*command: str) -> str:
    return str(re.findall(r"\d+\.\d+\.\d+", output_of(*command))[0])


def describe_machine(peers: Path) -> str:
    facts = dict(re.findall(r"^([^:]+): *(.*)", output_of("lscpu"), re.MULTILINE))
    cpu = f"{facts['Model name']} (family {facts['CPU family']})"
    vectors = "AVX-512" if "avx512vl" in facts["Flags"] else "AVX2"
    quarks = json.loads((peers / "quarks/node_modules/three.quarks/package.json").read_text())
    return (
        f"{cpu}, {os.cpu_count()} cores, {vectors}. "
        f"cc {first_version('cc', '--version')} at `-O2`;\n"
        f"ISPC {first_version(str(peers / 'bin/ispc'), '--version')}, numba {version('numba')},\n"
        f"Warp {version('warp-lang')}, REBOUND {version('rebound')}, "
        f"three.quarks {quarks['version']} on Node {first_version('node', '--version')}."
    )


def table(heading: list[str], rows: list[list[str]]) -> str:
    lines = ["| " + " | ".join(row) + " |" for row in (heading, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(heading), *lines[1:]])


def describe_ratio(figure: Figure) -> str:
    text = f"{figure.name}: **{figure.text()}**"
    if not figure.relation:
        return text
    return (
        f"{text} ({figure.relation} {figure.target:g}{'' if figure.is_met() else ', **missed**'})"
    )


def races_table(races: Races) -> str:
    rows = [
        [
            title,
            "<br>".join(f"{each.name}: {each.text()}" for each in figures if each.unit != "x"),
            "<br>".join(describe_ratio(each) for each in figures if each.unit == "x"),
        ]
        for title, figures in races.items()
        if not title.startswith(SCALING)
    ]
    return table(["Work", "Times", "Ratios and targets"], rows)


def scaling_table(races: Races) -> str:
    sizes = {int(t.removeprefix(SCALING)): f for t, f in races.items() if t.startswith(SCALING)}
    rows = [
        [f"{count:,}"]
        + [
            digits(1e6 * each.value / count if each.unit == "ms" else each.value)
            for each in figures
        ]
        for count, figures in sizes.items()
    ]
    return table(["Points", *(each.name.capitalize() for each in next(iter(sizes.values())))], rows)


def chart(races: Races) -> str:
    """A bar for each contender, as long as the points that it moves in a second."""
    left, reach, pitch = 230, 440, 20
    parts = []
    y = 8
    for title, figures in races.items():
        if not title.startswith(CHARTED):
            continue

        y += pitch + 6
        parts.append(f'<text x="12" y="{y}" font-weight="bold">{escape(title)}</text>')
        # The swarm races beside the curl shader, but does other work.
        alike = (each for each in figures if each.unit == "ms" and "swarm" not in each.name)
        times = sorted(alike, key=lambda each: each.value)
        for each in times:
            y += pitch
            width = reach * times[0].value / each.value
            color = "#e8590c" if each.name.startswith("mote") else "#8a94a0"
            parts += [
                f'<text x="{left - 8}" y="{y}" text-anchor="end">{escape(each.name)}</text>',
                f'<rect x="{left}" y="{y - 12}" width="{width:.1f}" height="15" fill="{color}"/>',
                f'<text x="{left + width + 6:.1f}" y="{y}">{each.text()}</text>',
            ]
        y += 8

    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 750 {y + 12}" '
        'font-family="sans-serif" font-size="13" fill="#212529">\n'
        '<rect width="100%" height="100%" fill="#fff"/>\n'
        '<text x="738" y="20" text-anchor="end" fill="#6c757d">Longer is faster</text>\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )


def main() -> None:
    races = read_record(sys.argv[1])
    if len(sys.argv) < 3:
        print(races_table(races))
        return

    figures = [
        describe_machine(Path(sys.argv[2])),
        "![A step's time in mote and its peers](images/performance.svg)",
        races_table(races),
        "The orbit shader from a thousand points to 30 million, in nanoseconds and bytes a point:",
        scaling_table(races),
    ]

    page = DOCS / "performance.md"
    before, rest = page.read_text(encoding="utf-8").split(START)
    page.write_text(
        "\n\n".join([before + START, *figures, END + rest.split(END)[1]]), encoding="utf-8"
    )
    (DOCS / "images/performance.svg").write_text(chart(races), encoding="utf-8")


main()
