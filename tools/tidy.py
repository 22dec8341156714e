"""tidy.py BUILD [PART...]: runs clang-tidy on the project's C++, or on the files whose paths contain a PART.

Most of clang-tidy's time would go on parsing Qt and Torch again for every file. It cannot read GCC's precompiled
headers, so each of those is compiled once more, by clang.
"""

from __future__ import annotations

import json
import os
import resource
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CLANG = "clang++-22"


@dataclass(frozen=True)
class Unit:
    file: Path
    flags: tuple[str, ...]
    precompiled: str | None  # the header


def read_unit(entry: dict[str, str]) -> Unit:
    flags, precompiled = ["-w"], None  # the compiler's warnings are the build's business
    words = iter(shlex.split(entry["command"])[1:])
    for word in words:
        if word == "-include":
            precompiled = next(words)
        elif word in ("-o", "-c", "-x"):
            next(words)
        elif not word.startswith("-W"):
            flags.append(word)
    return Unit(Path(entry["file"]).resolve(), tuple(flags), precompiled)


def read_units(build: Path) -> list[Unit]:
    return [read_unit(entry) for entry in json.loads((build / "compile_commands.json").read_text())]


def own_sources(build: Path, units: list[Unit]) -> list[Unit]:
    """With the worker's two other GPU files, which this build does not compile."""
    sources = [unit for unit in units if build not in unit.file.parents]
    virtual = next(unit for unit in sources if unit.file.name == "virtual_gpu.cpp")
    sources.append(replace(virtual, file=virtual.file.with_name("no_gpu.cpp")))
    if (build / "cuda/compile_commands.json").exists():
        sources += [unit for unit in read_units(build / "cuda") if unit.file.name == "real_gpu.cpp"]
    else:
        print("real_gpu.cpp is left out: it needs CUDA's headers, which ./dev cuda fetches.", file=sys.stderr)
    return sources


def precompile(unit: Unit, output: Path) -> None:
    assert unit.precompiled
    flags = [*unit.flags, "-fpch-instantiate-templates", "-x", "c++-header"]
    subprocess.run([CLANG, *flags, unit.precompiled, "-o", output], check=True)


def tidy(unit: Unit, precompiled: dict[str | None, Path]) -> bool:
    headers = ["-include-pch", str(precompiled[unit.precompiled])] if unit.precompiled else []
    command = ["clang-tidy", "--quiet", str(unit.file), "--", *unit.flags, *headers]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    build, parts = Path(sys.argv[1]).resolve(), sys.argv[2:]
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]  # clang holds Torch's thousands of headers open
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    units = read_units(build)
    sources = [unit for unit in own_sources(build, units) if not parts or any(p in str(unit.file) for p in parts)]
    wanted = {unit.precompiled for unit in sources}
    headers = [unit for unit in units if unit.file.name == "cmake_pch.hxx.cxx" and unit.precompiled in wanted]

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        precompiled = {unit.precompiled: Path(scratch, f"{index}.pch") for index, unit in enumerate(headers)}
        list(pool.map(lambda unit: precompile(unit, precompiled[unit.precompiled]), headers))
        clean = list(pool.map(lambda unit: tidy(unit, precompiled), sources))
    print(f"clang-tidy: {sum(clean)} of {len(clean)} files are clean.", file=sys.stderr)
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
