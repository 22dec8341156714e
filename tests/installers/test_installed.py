"""What the package holds, without the minutes that building one takes. installers/proofs try the real ones."""

import json
import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("KINDLING_BUILD", ROOT / "build"))


def test_an_installed_copy_is_whole(tmp_path):
    prefix = tmp_path / "opt"
    subprocess.run(["cmake", "--install", BUILD, "--prefix", prefix], check=True, capture_output=True)
    assert not any(path.is_symlink() for path in prefix.rglob("*"))
    (prefix / "share/kindling/runtime").symlink_to((BUILD / "share/kindling/runtime").resolve())

    def kindling(*arguments):
        environment = os.environ | {"KINDLING_HOME": str(tmp_path / "home")}
        return json.loads(
            subprocess.run([prefix / "bin/kindling", *arguments, "--json"], env=environment, capture_output=True).stdout
        )

    def failed():
        return {check["id"] for check in kindling("doctor")["checks"] if check["state"] == "failed"}

    assert failed() == set()
    (prefix / "lib/libkindling_vgpu.so").unlink()  # so nothing may come from the build folder
    (prefix / "share/kindling/course/config.yaml").unlink()
    assert failed() == {"files", "home", "worker", "python"}

    refused = subprocess.run([prefix / "bin/kindling-uninstall", "--yes"], capture_output=True)
    assert refused.returncode == 2 and prefix.exists()  # it could be someone's conda environment


def test_the_package_has_the_versions_that_are_tested():
    def pins(file):
        return set(re.findall(r"(?:- |then: )([\w-]+) (\d[\d.]*\*)", (ROOT / file).read_text()))

    assert len(pins("installers/recipe.yaml")) > 15
    assert pins("installers/recipe.yaml") <= pins("environment.yml")


def test_platform_code_stays_where_the_manual_says():
    manual = (ROOT / "docs/contributing.md").read_text()
    named = re.findall(r"^\| `([\w/.]+)`", manual.split("## Platforms")[1].split("\n## ")[0], re.MULTILINE)
    system = re.compile(
        r"#include <(sys/\w+|unistd|poll|pwd|termios|fcntl|dlfcn|malloc|windows)\.h>|<csignal>|Q_OS_|\"/proc/"
    )
    sources = [
        path for folder in ("app", "base", "engine", "lessons", "remote") for path in (ROOT / folder).rglob("*.[ch]*")
    ]
    found = [
        str(path.relative_to(ROOT))
        for path in sources
        if path.suffix in (".cpp", ".h") and system.search(path.read_text())
    ]
    assert found
    assert [path for path in found if not path.startswith(tuple(named))] == []
