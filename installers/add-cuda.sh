#!/usr/bin/env bash
# What `kindling cuda` runs: gives an installed copy CUDA's PyTorch, and builds the worker against it. The compiler comes
# with that environment, and all of it stays inside the installation. It can be run again after any failure.
set -euo pipefail

here=$(cd -- "$(dirname -- "$0")" && pwd)
prefix=$(cd -- "$here/../../.." && pwd)
runtime=$prefix/share/kindling/runtime-cuda
work=$prefix/share/kindling/cuda-work
mkdir -p "$work"

if ! cmp -s "$here/environment-cuda.yml" "$runtime/.complete"; then
    conda=$(type -P "$prefix/_conda" conda mamba | head -n 1) || true
    [[ $conda ]] || { echo "There is no conda to fetch CUDA's PyTorch with." >&2 && exit 1; }
    echo "Fetching CUDA's PyTorch and a compiler."
    rm -rf "$runtime"
    CONDA_OVERRIDE_CUDA=12.9 CONDA_PKGS_DIRS=$work/packages CONDA_REGISTER_ENVS=false CONDA_ALWAYS_YES=true \
        "$conda" env create --quiet --prefix "$runtime" --file "$here/environment-cuda.yml"
    cp "$here/environment-cuda.yml" "$runtime/.complete"
fi

echo "Building the worker, which takes some minutes."
export PATH=$runtime/bin:$PATH
unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS
cmake -S "$here/engine" -B "$work/build" -G Ninja --fresh -DKINDLING_CUDA=ON -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_CXX_COMPILER="$runtime/bin/g++" -DCMAKE_PREFIX_PATH="$runtime" -DCUDAToolkit_ROOT="$runtime"
cmake --build "$work/build" --parallel 2 # each compiler takes up to 2 GB
mv -f "$work/build/worker/kindling-worker-cuda" "$prefix/bin/"
rm -rf "$work"
