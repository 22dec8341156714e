# Everything that builds, runs and checks Kindling. ./dev makes this environment in the user's cache folder.
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Building
  - gxx 14.3.*
  - cmake 4.4.*
  - ninja 1.13.*
  - ccache 4.14.*
  - pkg-config 0.29.*
  # The window
  - qt6-main 6.11.*
  - qt6-charts 6.11.*
  - libgl-devel 1.7.*
  # Training
  - libtorch 2.13.* cpu_mkl*
  - pytorch 2.13.* cpu_mkl*
  - torchvision 0.28.* cpu*
  - python 3.12.*
  - jupytext 1.19.*
  # Formats and the command line
  - cli11 2.7.*
  - cmark-gfm 0.29.*
  - icu 78.3.*
  - inja 3.5.*
  - libarchive 3.8.*
  - libvterm 0.3.*
  - nlohmann_json 3.12.*
  - yaml-cpp 0.8.*
  - zlib 1.3.*
  # Clusters
  - libssh 0.12.*
  - lmod 8.7.*
  - openssh 10.5.*
  - uv 0.12.*  # for the practice cluster, like the next four
  - less 704.*
  - nano 9.*
  - procps-ng 4.0.*
  - rsync 3.4.*
  # Checks
  - clang-22 22.1.*  # for the headers that clang-tidy needs
  - clang-tools 22.1.*
  - mypy 1.20.*
  - pytest 9.1.*
  - rapidcheck 2023.4.*
  - ruff 0.16.*
  - shellcheck 0.11.*
