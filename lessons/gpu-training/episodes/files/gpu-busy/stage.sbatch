#!/bin/bash -l
#SBATCH --job-name=stage
{{site.directives}}
#SBATCH {{site.gpu_request}}
#SBATCH --time=00:05:00

{{site.setup}}
{{site.python}} make_archive.py

# A new, empty folder on the node's own disk.
LOCAL=$(mktemp -d)
trap 'rm -rf "$LOCAL" pictures pictures.tar' EXIT

tar -xf pictures.tar
{{site.python}} -u read_files.py pictures
