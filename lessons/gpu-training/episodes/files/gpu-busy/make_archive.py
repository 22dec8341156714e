"""Makes pictures.tar, which stands for your own data set."""

import io
import os
import tarfile

with tarfile.open("pictures.tar", "w") as archive:
    for number in range(400):
        entry = tarfile.TarInfo(f"pictures/{number}.raw")
        entry.size = 256
        archive.addfile(entry, io.BytesIO(os.urandom(entry.size)))
