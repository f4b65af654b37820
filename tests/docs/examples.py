"""Runs the examples of Markdown files and manual pages, and compares what they print.

An example stands between .EX and .EE, or in a ```console block. A line that starts with "$ " is a
command, which a trailing backslash continues. The lines after it are its stdout and stderr, where
a line "..." stands for any lines. A document's commands run in order, each with sh, in a scratch
folder that has data/ in it and $EMFIT on PATH.
"""
import argparse
import difflib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ANY_LINES = "..."
TO_ROFF = {"\\": r"\e", "-": r"\-", "'": r"\(aq", "`": r"\(ga", "~": r"\(ti", "^": r"\(ha"}
FROM_ROFF = {"e": "\\", "\\": "\\", "rs": "\\", "-": "-", "aq": "'", "dq": '"', "ga": "`",
             "ti": "~", "ha": "^", "at": "@", "ba": "|", "sh": "#", "&": "", " ": " ", "t": "\t"}


def from_roff(line: str) -> str:
    def letter(escape: re.Match[str]) -> str:
        name = escape[escape.lastindex]
        return chr(int(name[1:], 16)) if name[0] == "u" else FROM_ROFF[name]
    return re.sub(r"\\(?:\((..)|\[(\w+)\]|(.))", letter, re.sub(r"(?<!\\)\\f[BIRP]", "", line))


def to_roff(line: str) -> str:
    text = "".join(TO_ROFF.get(letter, letter if letter.isascii() else f"\\[u{ord(letter):04X}]")
                   for letter in line)
    return "\\&" + text if text.startswith(".") or not text else text


@dataclass
class Example:
    command: str
    end: int  # the number, from 1, of the command's last line
    shown: list[str] = field(default_factory=list)

    def agrees_with(self, printed: list[str]) -> bool:
        pattern = "".join(r"(?:.*\n)*?" if line == ANY_LINES else re.escape(line) + r"\n"
                          for line in self.shown)
        return re.fullmatch(pattern, "".join(line + "\n" for line in printed)) is not None

    def updated(self, printed: list[str]) -> list[str]:
        """What it should show, with its gaps kept where they were."""
        if ANY_LINES not in self.shown:
            return printed
        runs: list[list[str]] = [[]]
        for line in self.shown:
            if line == ANY_LINES:
                runs.append([])
            else:
                runs[-1].append(line)
        lines, at = printed[:len(runs[0])], len(runs[0])
        for run in runs[1:-1]:
            at = likeliest_place(run, printed, at) + len(run)
            lines += [ANY_LINES, *printed[at - len(run):at]]
        return [*lines, ANY_LINES, *printed[max(at, len(printed) - len(runs[-1])):]]


def likeliest_place(run: list[str], printed: list[str], first: int) -> int:
    def likeness(at: int) -> float:
        return difflib.SequenceMatcher(None, " ".join(run).split(),
                                       " ".join(printed[at:at + len(run)]).split()).ratio()
    return max(range(first, len(printed)), key=likeness, default=first)


class Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines = path.read_text(encoding="utf-8").splitlines()
        markdown = path.suffix == ".md"
        self.opener, self.closer = ("```console", "```") if markdown else (".EX", ".EE")
        self.decode, self.encode = (str, str) if markdown else (from_roff, to_roff)

    def blocks(self) -> Iterator[range]:
        for start, line in enumerate(self.lines):
            if line == self.opener:
                yield range(start + 1, self.lines.index(self.closer, start))

    def examples(self) -> Iterator[Example]:
        for block in self.blocks():
            found: list[Example] = []
            for index in block:
                line = self.decode(self.lines[index]).rstrip()
                if found and found[-1].command.endswith("\\"):
                    found[-1] = Example(f"{found[-1].command}\n{line}", index + 1)
                elif line.startswith("$ "):
                    found.append(Example(line[2:], index + 1))
                elif found:
                    found[-1].shown.append(line)
            yield from found

    def rewrite(self, changes: list[tuple[Example, list[str]]]) -> None:
        for example, lines in reversed(changes):
            self.lines[example.end:example.end + len(example.shown)] = map(self.encode, lines)
        self.path.write_text("".join(line + "\n" for line in self.lines), encoding="utf-8")


def run(command: str, folder: Path) -> tuple[int, list[str]]:
    environment = {**os.environ, "PATH": f"{folder}{os.pathsep}{os.environ['PATH']}",
                   "HOME": str(folder), "LC_ALL": "C.UTF-8"}
    done = subprocess.run(["sh", "-c", command], cwd=folder, env=environment, timeout=240,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, encoding="utf-8", errors="replace")
    return done.returncode, [line.rstrip() for line in done.stdout.splitlines()]


def check(document: Document, folder: Path, rewrite: bool) -> bool:
    """A command may fail only if the example shows a message from emfit."""
    changes, broken = [], False
    for example in document.examples():
        status, printed = run(example.command, folder)
        where = f"{document.path}:{example.end}: $ {example.command}"
        if status != 0 and not any(line.startswith("emfit:") for line in example.shown):
            print(where, f"exited with {status}:", *printed[-10:], sep="\n")
            broken = True
        elif not example.agrees_with(printed):
            changes.append((example, example.updated(printed)))
            print(where, *difflib.unified_diff(example.shown, changes[-1][1], "shown", "printed",
                                               lineterm=""), sep="\n")
    if rewrite and changes:
        document.rewrite(changes)
    return not broken and (rewrite or not changes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", nargs="+", type=Path)
    parser.add_argument("--rewrite", action="store_true", help="show what the commands now print")
    given = parser.parse_args()
    passed = True
    for path in given.documents:
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(ROOT / "data", Path(folder, "data"))
            Path(folder, "emfit").symlink_to(Path(os.environ.get("EMFIT", "emfit")).resolve())
            passed &= check(Document(path), Path(folder), given.rewrite)
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
