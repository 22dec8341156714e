# The engine also builds alone, against any LibTorch from 2.10 to 2.13: cmake -S engine -DCMAKE_PREFIX_PATH=...
cmake_minimum_required(VERSION 3.22)
project(KindlingEngine LANGUAGES CXX)

option(KINDLING_CUDA "Build the worker for a real GPU, in place of the virtual one" OFF)
option(KINDLING_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

set(CMAKE_CXX_STANDARD 20)
include(cmake/Options.cmake)
include(cmake/LibTorch.cmake)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(protocol)
if(NOT KINDLING_CUDA AND KINDLING_TORCH_VERSION VERSION_EQUAL 2.13)
    add_subdirectory(vgpu)
endif()
add_subdirectory(training)
add_subdirectory(worker)
