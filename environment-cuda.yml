# The optional second environment: LibTorch for NVIDIA GPUs, and what links against it. About 4.5 GB to fetch.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx 14.3.*
  - cmake 4.4.*
  - ninja 1.13.*
  - libtorch 2.10.* cuda129_mkl*
  - pytorch 2.10.* cuda129_mkl*
  - python 3.13.*
  - cuda-version 12.9.*
  - cuda-nvcc 12.9.*
  - cuda-libraries-dev 12.9.*
  - cuda-nvml-dev 12.9.*
  - cuda-nvtx-dev 12.9.*
  - nlohmann_json 3.12.*
