"""shrink_pictures.py FOLDER: gives each new screenshot a palette, which makes it about a third of the size."""

import sys
from pathlib import Path

from PIL import Image

for file in Path(sys.argv[1]).glob("*.png"):
    with Image.open(file) as picture:
        if picture.mode != "P":
            picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1).save(file, optimize=True)
