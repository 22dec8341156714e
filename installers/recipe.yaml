# Kindling as a conda package, for rattler-build. The versions are those of environment.yml.
package:
  name: kindling
  version: ${{ env.get("KINDLING_VERSION") }}

source:
  path: ..

build:
  script:
    - cmake -S . -B build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF
    - cmake --build build --parallel ${{ env.get("KINDLING_JOBS", default="2") }}
    - cmake --install build --strip

requirements:
  build:
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake 4.4.*
    - ninja 1.13.*
    - pkg-config 0.29.*
  host:
    - cli11 2.7.*
    - cmark-gfm 0.29.*
    - icu 78.3.*
    - inja 3.5.*
    - libarchive 3.8.*
    - libssh 0.12.*
    - libvterm 0.3.*
    - nlohmann_json 3.12.*
    - qt6-charts 6.11.*
    - qt6-main 6.11.*
    - yaml-cpp 0.8.*
    - zlib 1.3.*
    - libtorch 2.13.* ${{ "cpu_mkl*" if x86_64 else "cpu_generic*" }}
    - libgl-devel 1.7.*
  run:
    # The virtual GPU is built against this LibTorch's internals.
    - ${{ pin_compatible("libtorch", exact=True) }}
    - cmark-gfm 0.29.*
    - jupytext 1.19.*
    - libvterm 0.3.*
    - pip
    - python 3.12.*
    - pytorch 2.13.* cpu*
    - torchvision 0.28.* cpu*
    - openssh 10.5.*
    # For the practice cluster
    - less 704.*
    - lmod 8.7.*
    - nano 9.*
    - procps-ng 4.0.*
    - rsync 3.4.*
    - uv 0.12.*

about:
  summary: Learn to train on GPUs with PyTorch and Slurm, on a laptop that has neither
  license: GPL-3.0-or-later AND MIT AND CC-BY-4.0
  license_file:
    - LICENSE
