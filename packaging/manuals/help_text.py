"""Reads a program's commands and options from its --help, as CLI11 prints it."""

import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

HELP_COLUMN = 30


@dataclass
class Entry:
    """An option, a positional argument or a subcommand."""

    names: list[str]
    value: str
    choices: list[str]
    needs: list[str]
    text: str


@dataclass
class Command:
    name: str
    summary: str
    usage: str = ""
    positionals: list[Entry] = field(default_factory=list)
    options: list[Entry] = field(default_factory=list)
    subcommands: list["Command"] = field(default_factory=list)


def parse_entry(lines: list[str]) -> Entry:
    """The text stands in a column of its own, and starts on the next line where the head reaches into that."""
    head, rest = lines[0], lines[1:]
    if not rest:
        head, rest = head[:HELP_COLUMN], [head[HELP_COLUMN:]]
    names, _, details = head.strip().partition(" ")
    value = re.match(r"(?!Needs:|Excludes:|REQUIRED)[^\s:]*", details)
    choices = re.search(r":\{(.*?)\}", details)
    needs = re.search(r"Needs: (.*?)( Excludes:|$)", details)
    return Entry(
        names=re.sub(r"\{.*?\}", "", names).split(","),
        value=value[0] if value else "",
        choices=choices[1].split(",") if choices else [],
        needs=needs[1].split() if needs else [],
        text=" ".join(line.strip() for line in rest),
    )


def section(text: str, title: str) -> list[Entry]:
    body = re.search(rf"^{title}:\n((?:  .*\n)+)", text, re.MULTILINE)
    entries = re.findall(r"^  \S.*\n(?:   .*\n)*", body[1] if body else "", re.MULTILINE)
    return [parse_entry(entry.splitlines()) for entry in entries]


def output_of(program: Path, *arguments: str) -> str:
    return subprocess.run([program, *arguments], check=True, capture_output=True, text=True).stdout


def read_command(program: Path, *words: str) -> Command:
    text = output_of(program, *words, "--help")
    name = words[-1] if words else program.name
    usage = re.search(r"^Usage: \S*?([^/\s]+( .*)?)$", text, re.MULTILINE)
    if not usage:
        return Command(name, summary=text.splitlines()[-1], usage=name)
    return Command(
        name,
        summary=text.splitlines()[0],
        usage=usage[1],
        positionals=section(text, "Positionals"),
        options=section(text, "Options"),
        subcommands=[read_command(program, *words, entry.names[0]) for entry in section(text, "Subcommands")],
    )
