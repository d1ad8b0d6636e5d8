"""Follows a page of the manual as its reader would, in the current folder.

Usage: follow_page.py PAGE [HEADING]

A block after "Save this as `NAME`:" becomes that file. In a `console` block each `$` line is run, and
must print the lines below it, where `...` stands for anything. One with no lines below it must succeed.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"(?:Save\s+this\s+as\s+`([^`]+)`:\s+)?^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
# Times, versions and the names of temporary folders differ from one run or machine to the next.
VARYING = re.compile(r"\d+(\.\d+)? s\b|\d+\.\d+\.\d+|/\S*/lapse-\w+-\w+")


def plain(text: str) -> str:
    return " ".join(VARYING.sub("?", text).split())


def shows(output: str, expected: str) -> bool:
    rest = plain(output)
    for part in expected.split("..."):
        if plain(part):
            _, found, rest = rest.partition(plain(part))
            if not found:
                return False
    return True


def run(command: str, expected: str) -> None:
    # Debian's Python is the one that has Debian's modules.
    environment = os.environ | {"PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"}
    result = subprocess.run(command, shell=True, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                            text=True, check=False)
    if not (shows(result.stdout, expected) if expected else result.returncode == 0):
        sys.exit(f"$ {command}\nThe manual shows:\n{expected}\nIt ended with {result.returncode}:\n{result.stdout}")


def main(page: str, heading: str = "") -> None:
    text = Path(page).read_text(encoding="utf-8")
    if heading:
        text = text.split(f"## {heading}\n")[1].split("\n## ")[0]
    Path("bin").mkdir()
    Path("bin/python3").symlink_to(sys.executable)
    commands = 0
    for name, language, body in BLOCK.findall(text):
        if name:
            Path(name).write_text(body, encoding="utf-8")
        elif language == "console":
            for command, expected in COMMAND.findall(body):
                run(command, expected)
                commands += 1
    if commands == 0:
        sys.exit(f"{page} has no command to run")


main(*sys.argv[1:])
