"""Runs the manual's examples, and checks its links and pictures. docs/contributing.md explains the kinds of block."""

import functools
import os
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BIN = Path(os.environ.get("KINDLING_BUILD", ROOT / "build")) / "bin"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

FENCED = re.compile(r"^(`{3,})([^\n]*)\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"(!?)\[([^\]]*)\]\(([^)\s]+)\)")
RUN_ID = r"\d{8}-\d{6}-([0-9a-f]{6})"
NUMBER = r"\d+(?:\.\d+)*(?:e[-+]?\d+)?"
UNIT = r" (?:[KMG]iB|B|[µm]?s|min)\b"
LEAVES_THIS_COMPUTER = re.compile(r"--host|--jump|data fetch|packages add|kindling cuda|cluster add (?!.*practice$)")


@dataclass
class Block:
    language: str
    attributes: dict[str, str]
    text: str


@dataclass
class Example:
    command: str
    shown: list[str]
    status: int = 0


def blocks_of(page):
    for _, header, text in FENCED.findall(page.read_text()):
        language, *attributes = shlex.split(header) or [""]
        yield Block(language, dict(attribute.split("=", 1) for attribute in attributes), text)


def prose_of(page):
    return FENCED.sub("", page.read_text())


def examples_of(page):
    examples = []
    for block in blocks_of(page):
        if block.language == "console":
            for part in re.split(r"^\$ ", block.text, flags=re.MULTILINE)[1:]:
                command, *shown = part.splitlines()
                examples.append(Example(command, shown))
            examples[-1].status = int(block.attributes.get("exit", 0))
    return examples


def example_files():
    files = [block for page in PAGES for block in blocks_of(page) if "title" in block.attributes]
    by_name = {block.attributes["title"]: block.text for block in files}
    assert len(by_name) == len(files), "Two example files have the same name"
    return by_name


def loosely(line):
    """A pattern for a line of output, in which numbers, their units, ids and the widths of columns may differ."""
    loose = {"…": ".*", RUN_ID: RUN_ID, NUMBER + UNIT: NUMBER + UNIT, NUMBER: NUMBER, r"\s+": r"\s+"}

    def widen(token):
        return next((loose[kind] for kind in loose if re.fullmatch(kind, token[0])), re.escape(token[0]))

    return re.sub("|".join([*loose, "."]), widen, line.strip())


def compare(shown, output):
    """Finds the shown lines in the output, in order. Returns the real run id for the end of each shown one."""
    ids = {}
    remaining = iter(output.splitlines())
    for line in shown:
        if line.strip() not in ("", "…"):
            pattern = re.compile(loosely(line))
            match = next(filter(None, (pattern.fullmatch(real.strip()) for real in remaining)), None)
            assert match, f"The manual shows\n{line}\nbut the output is\n{output}"
            ids.update(zip(re.findall(RUN_ID, line), match.groups()))
    return ids


@pytest.fixture
def shell(tmp_path):
    """Runs a command in a new home, in a folder that holds the example files."""
    project = tmp_path / "project"
    project.mkdir()
    for name, text in example_files().items():
        (project / name).write_text(text)
    environment = {
        **os.environ,
        "KINDLING_HOME": str(tmp_path / "home"),
        "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
        "CUDA_VISIBLE_DEVICES": "",
    }

    def run(command):
        return subprocess.run(
            shlex.split(command),
            cwd=project,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=900,
        )

    yield run
    if (tmp_path / "home/practice").exists():
        run("kindling practice down")


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.stem)


# The commands of installing.md change the computer, so they are only checked against --help.
@each([page for page in PAGES if page.name != "installing.md" and examples_of(page)])
def test_the_commands_print_what_the_page_shows(page, shell):
    examples = examples_of(page)
    if sum(bool(re.search(r"practice|\buni\b", example.command)) for example in examples) > 1:
        assert shell("kindling practice up").returncode == 0  # or each command would start it again
        idle = shell("kindling practice shell -- 'while squeue --noheader | grep -q .; do sleep 0.2; done'")
        assert idle.returncode == 0, idle.stdout  # its self-test has left the queue
    ids = {}
    for example in examples:
        assert not LEAVES_THIS_COMPUTER.search(example.command), "This belongs in an sh block, which is not run"
        result = shell(" ".join(ids.get(word, word) for word in example.command.split(" ")))
        assert result.returncode == example.status, f"{example.command}\n{result.stdout}"
        ids |= compare(example.shown, result.stdout)


@pytest.mark.parametrize("output", ["Peak 2 GiB.\nFailed.", "Done.\nPeak 2 GiB.", "Peak high.\nDone."])
def test_other_words_and_another_order_are_noticed(output):
    shown = ["Peak 19.0 MiB.", "…", "Done."]
    compare(shown, "Peak  1.5 GiB.\nstep 1\nDone.")
    with pytest.raises(AssertionError):
        compare(shown, output)


@functools.cache
def help_of(*command):
    return subprocess.run([BIN / "kindling", *command, "--help"], capture_output=True, text=True, check=True).stdout


def subcommands_of(*command):
    return re.findall(r"^  ([a-z][a-z-]*) ", help_of(*command).partition("SUBCOMMANDS:")[2], re.MULTILINE)


def check_against_help(arguments):
    words = re.split(r"\[?-- ", arguments)[0].split()  # what follows is the script's
    command = []
    while words and re.fullmatch("[a-z][a-z-]*", words[0]) and subcommands_of(*command):
        assert words[0] in subcommands_of(*command), f"kindling {arguments}"
        command.append(words.pop(0))
    known = re.findall(r"(?<![\w-])--?[a-z][a-z-]*", help_of(*command))
    for option in re.findall(r"(?:^|[ \[])(--?[a-z][a-z-]*)", " ".join(words)):
        assert option in known, f"kindling {arguments}"


@each(PAGES)
def test_commands_and_options_exist(page):
    lines = re.findall(r"`([^`]+)`", prose_of(page))
    for block in blocks_of(page):
        if block.language in ("sh", "console"):
            lines += re.sub(r"\\\n", " ", block.text).splitlines()
    dev_help = subprocess.run([ROOT / "dev", "help"], capture_output=True, text=True, check=True).stdout
    for line in lines:
        if found := re.match(r"(?:\$ )?(?:kindling|\./dev run) ([^#>|]*)", line):
            check_against_help(found[1])
        elif found := re.match(r"(?:\$ )?(?:sudo )?\./dev ([a-z]+)", line):
            assert f"\n  {found[1]} " in dev_help, line


def test_the_table_of_commands_agrees_with_the_program():
    table = prose_of(ROOT / "docs/command-line.md").split("## Commands")[1].split("\n## ")[0]
    first_of_each_row = re.findall(r"^\| `([^`]+)`", table, re.MULTILINE)
    for arguments in first_of_each_row:
        check_against_help(arguments)
    assert set(subcommands_of()) <= set(re.findall(r"`([a-z-]+)", table))


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    return LINK.findall(re.sub(r"`[^`]+`", "code", prose_of(page)))


@each([*PAGES, ROOT / "SECURITY.md"])
def test_links_and_pictures_lead_somewhere(page):
    for _, text, address in links_of(page):
        assert text, f"{address} has no text"
        if not re.match(r"[a-z]+:", address):
            path, _, anchor = address.partition("#")
            target = page.parent / path if path else page
            assert target.exists(), address
            assert not anchor or anchor in anchors_of(target), address


@each(PAGES)
def test_a_page_shows_a_picture_or_output(page):
    has_picture = any(is_picture for is_picture, _, _ in links_of(page))
    assert has_picture or any(block.language in ("console", "text") for block in blocks_of(page))


def test_the_readme_lists_every_page():
    listed = {ROOT / address.partition("#")[0] for _, _, address in links_of(ROOT / "README.md")}
    assert set(PAGES[1:]) <= listed


def test_every_picture_is_used_and_small():
    used = {page.parent / address for page in PAGES for is_picture, _, address in links_of(page) if is_picture}
    for picture in (ROOT / "docs/pictures").iterdir():
        assert picture in used
        assert picture.stat().st_size < 160_000, picture.name
