"""Copies each package's licence out of the installer's cache, which is about to be deleted."""

import json
import shutil
import sys
from pathlib import Path


def main(prefix: Path) -> None:
    licences = Path(__file__).parent / "licences"
    lines = []
    for record in sorted(prefix.glob("conda-meta/*.json")):
        package = json.loads(record.read_text(encoding="utf-8"))
        lines.append(f"{package['name']} {package['version']}: {package.get('license') or 'none stated'}\n")
        texts = prefix / "pkgs" / record.stem / "info/licenses"
        if texts.is_dir():
            shutil.copytree(texts, licences / package["name"], dirs_exist_ok=True)
    (licences / "packages.txt").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
