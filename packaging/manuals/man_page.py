"""A command as a man page."""

from help_text import Command, Entry

PROGRAMS = ("warpmeter", "warpmeter-cli", "warpmeter-worker")


def escaped(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def entry_lines(entry: Entry) -> list[str]:
    is_option = entry.names[0].startswith("-")
    value = "|".join(entry.choices) or (entry.value if is_option else "")
    head = f"\\fB{escaped(', '.join(entry.names))}\\fR" + (f" \\fI{escaped(value)}\\fR" if value else "")
    needs = f" Needs {' and '.join(entry.needs)}." if entry.needs else ""
    return [".TP", head, escaped(f"{entry.text}.{needs}")]


def arguments(entries: list[Entry]) -> list[str]:
    return [line for entry in entries for line in entry_lines(entry)]


def man_page(command: Command, version: str) -> str:
    summary = command.summary.partition(". ")[0].rstrip(".")
    lines = [f'.TH {command.name.upper()} 1 "" "Warpmeter {version}"', ".nh", ".ad l"]
    lines += [".SH NAME", f"{command.name} \\- {summary[0].lower()}{summary[1:]}"]
    lines += [".SH SYNOPSIS", escaped(command.usage), ".SH DESCRIPTION", escaped(command.summary)]
    if command.options:
        lines += [".SH OPTIONS", *arguments(command.positionals + command.options)]
    if command.subcommands:
        lines.append(".SH COMMANDS")
    for each in command.subcommands:
        options = [option for option in each.options if "--help" not in option.names]
        lines += [f'.SS "{escaped(each.usage)}"', escaped(each.summary + "."), *arguments(each.positionals + options)]
    lines += [".SH ENVIRONMENT", ".TP", ".B WARPMETER_CUDA"]
    lines += ["The folders in which to look for the CUDA Toolkit, with colons between them.", ".SH SEE ALSO"]
    lines += [", ".join(f"\\fB{escaped(name)}\\fR(1)" for name in PROGRAMS if name != command.name), ".PP"]
    lines += ["The manual starts at share/doc/warpmeter/README.md, in the folder that holds this program's bin/."]
    return "\n".join(lines) + "\n"
