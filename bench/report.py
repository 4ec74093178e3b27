"""Turns the record of scripts/bench into docs/benchmarks.md and the figures of performance.md.

Given no folder of peers after the record, it only prints the table. Otherwise it lists the targets
that are missed, and exits with 1 if there are any.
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
WIDE = ", AVX-512"


@dataclass
class Headline:
    """A row of performance.md. A race and its figures are found by how their names start."""

    work: str
    race: str
    time: str
    ratio: str
    against: str  # what follows the ratio


# fmt: off
HEADLINES = [
    Headline("A step of the swarm, 1M points in curl noise, as native code",
             "Curl shader, 1M", "mote's swarm, native", "the native swarm's speed over ISPC",
             "as fast as the usual curl shader in ISPC"),
    Headline("That curl shader itself, 1M points, as native code",
             "Curl shader, 1M", "mote, native", "native's time over ISPC's without",
             "the time of ISPC without FMA"),
    Headline("A shader with gravity and an attractor, 1M points, as native code",
             "Orbit, 1M", "mote, native", "native's time over hand",
             "the time of hand-written AVX2 without FMA"),
    Headline("The same in the interpreter",
             "Orbit, 1M", "mote, interpreter", "the interpreter's time over hand",
             "the time of that loop"),
    Headline("100,000 points with births, deaths and turbulence, in the interpreter",
             "Births, deaths, drag", "mote, interpreter", "the interpreter's speed",
             "as fast as three.quarks"),
    Headline("The fountain, 112,000 sparks, as WebAssembly",
             "The fountain", "WebAssembly", "WebAssembly's time over native",
             "the time of native code"),
    Headline("A step of 1M agents among walls, on two threads",
             "140 steps of 1,000,000", "mote, a step", "mote / plain C",
             "the time of a plain C crowd on one thread, with no walls or routes"),
    Headline("A step of the dam break, 42,240 points of water, on two threads",
             "The dam break", "mote", "a step's time",
             "the time of one substep in plain C"),
    Headline("A step of the flag, 5,551 points of cloth, on two threads",
             "A step of the flag", "mote, two threads", "time on two threads",
             "the time of its edges alone in plain C, on one thread"),
    Headline("Drawing 1M points at 1280 × 720, on two threads",
             "Drawing 1M points", "mote, two threads", "mote against llvmpipe",
             "as fast as Mesa's llvmpipe"),
]
# fmt: on


@dataclass
class Figure:
    name: str
    value: float
    unit: str
    relation: str  # "at least" or "at most"; empty if there is no target
    target: float

    def text(self) -> str:
        return digits(self.value) + {"x": "×", "%": "%"}.get(self.unit, " " + self.unit)

    def is_ratio(self) -> bool:
        return self.unit == "x" or bool(self.relation)

    def goal(self) -> str:
        if not self.relation:
            return ""
        return f"{self.relation} {self.target:g}{'' if self.is_met() else ', **missed**'}"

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
    quarks = json.loads((peers / "quarks/node_modules/three.quarks/package.json").read_text())
    return (
        f"{cpu}, {os.cpu_count()} cores, AVX2. "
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
    return f"{text} ({figure.goal()})" if figure.relation else text


def find(races: Races, race: str, name: str) -> Figure | None:
    figures = (each for title in races if title.startswith(race) for each in races[title])
    return next((each for each in figures if each.name.startswith(name)), None)


def headline_table(races: Races) -> str:
    rows = []
    for row in HEADLINES:
        time, ratio = find(races, row.race, row.time), find(races, row.race, row.ratio)
        if not time or not ratio:
            lacked = row.ratio if time else row.time
            print(f"a headline is left out: `{row.race}` has no `{lacked}`", file=sys.stderr)
            continue

        wide = find(races, row.race, time.name + WIDE)
        times = time.text() + (f"<br>AVX-512: {wide.text()}" if wide else "")
        rows.append([row.work, times, f"**{ratio.text()}** {row.against}", ratio.goal()])
    return table(["Work", "mote", "Against", "Target"], rows)


def races_table(races: Races) -> str:
    rows = [
        [
            title,
            "<br>".join(f"{each.name}: {each.text()}" for each in figures if not each.is_ratio()),
            "<br>".join(describe_ratio(each) for each in figures if each.is_ratio()),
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
        narrow = (each for each in alike if not each.name.endswith(WIDE))
        times = sorted(narrow, key=lambda each: each.value)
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

    machine = describe_machine(Path(sys.argv[2]))
    everything = [
        "# Benchmarks",
        "`scripts/bench` writes this page. [Performance](performance.md) has the main results,\n"
        "the method, and the causes of the targets that are missed.",
        machine,
        races_table(races),
        "The orbit shader from a thousand points to 30 million, in nanoseconds and bytes a point:",
        scaling_table(races),
    ]
    (DOCS / "benchmarks.md").write_text("\n\n".join(everything) + "\n", encoding="utf-8")

    figures = [
        machine,
        headline_table(races),
        "![A step's time in mote and its peers](images/performance.svg)",
    ]
    page = DOCS / "performance.md"
    before, rest = page.read_text(encoding="utf-8").split(START)
    page.write_text(
        "\n\n".join([before + START, *figures, END + rest.split(END)[1]]), encoding="utf-8"
    )
    (DOCS / "images/performance.svg").write_text(chart(races), encoding="utf-8")

    missed = [
        f"{title}: {each.name}: {each.text()}, against {each.relation} {each.target:g}"
        for title in races
        for each in races[title]
        if each.relation and not each.is_met()
    ]
    if missed:
        sys.exit("\n  ".join(["\nThese targets are missed:", *missed]))


main()
