"""Small mechanical changes to C source, each of one line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# They rely on clang-format, which puts spaces round every binary operator.
RULES = [
    (r" <= ", " < "),
    (r" < ", " <= "),
    (r" >= ", " > "),
    (r" > ", " >= "),
    (r" == ", " != "),
    (r" != ", " == "),
    (r" &&(?= |$)", " ||"),
    (r" \|\|(?= |$)", " &&"),
    (r" \+ ", " - "),
    (r" - ", " + "),
    (r"(?<=[ (])!(?=[a-z(])", ""),
    (r"\btrue\b", "false"),
    (r"\bfalse\b", "true"),
    (r"\bMIN\(", "MAX("),
    (r"\bMAX\(", "MIN("),
    (r"(?<=\bif \().*(?=\) \{$)", "0"),
    # A call or an assignment that stands alone.
    (r"(?<=    )[a-z_]+\(.*\);$", ";"),
    (r"(?<=    )[a-z_]+(->|\.)[a-z_.>-]+ [-+|]?= .*;$", ";"),
]

# Changing these lines changes only messages, statistics, speed or the use of memory.
UNOBSERVABLE = re.compile(r"REQUIRE|\berror_|\blog_|_log\(|_mark\(|\bstats\b|free\(|_FREE\(|prefetch")
TEXT_OR_COMMENT = re.compile(r'"(\\.|[^"\\\n])*"|\'(\\.|[^\'\\\n])\'|/\*.*?\*/', re.DOTALL)


@dataclass(frozen=True)
class Mutation:
    path: Path
    line: int  # counted from 1
    before: str
    after: str

    def apply(self) -> str:
        lines = self.path.read_text().split("\n")
        lines[self.line - 1] = self.after
        return "\n".join(lines)

    def __str__(self) -> str:
        return f"{self.path}:{self.line}\n  - {self.before.strip()}\n  + {self.after.strip()}"


def blank(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", "@", match.group())


def mutations_of(path: Path) -> Iterator[Mutation]:
    source = path.read_text()
    lines = zip(source.split("\n"), TEXT_OR_COMMENT.sub(blank, source).split("\n"))
    for number, (line, code) in enumerate(lines, 1):
        if not code.startswith(" ") or UNOBSERVABLE.search(code):
            continue
        for pattern, replacement in RULES:
            for match in re.finditer(pattern, code):
                changed = line[:match.start()] + replacement + line[match.end():]
                yield Mutation(path, number, line, changed)
