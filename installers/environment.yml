# What `./dev package` builds with.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - conda-standalone 26.1.*
  - constructor 3.14.*
  - rattler-build 0.63.*
