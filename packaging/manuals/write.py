"""write.py PROGRAM FOLDER writes PROGRAM's man page and its completion into FOLDER."""

import gzip
import re
import sys
from pathlib import Path

from completion import completion
from help_text import output_of, read_command
from man_page import man_page


def built_in_names(cli: Path) -> list[str]:
    return re.findall(r"^([a-z][a-z0-9-]*)  ", output_of(cli, "list"), re.MULTILINE)


def write(program: Path, folder: Path) -> None:
    command = read_command(program)
    version = output_of(program, "--version").split()[-1]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{program.name}.1.gz").write_bytes(gzip.compress(man_page(command, version).encode(), mtime=0))
    (folder / f"{program.name}.bash").write_text(
        completion(command, built_in_names(program.with_name("warpmeter-cli")))
    )


if __name__ == "__main__":
    write(Path(sys.argv[1]), Path(sys.argv[2]))
