# The compiler, and the oldest system that the package is for.
cxx_compiler:
  - if: linux
    then: gxx
  - if: osx
    then: clangxx
  - if: win
    then: vs2022
cxx_compiler_version:
  - if: linux
    then: "14"
  - if: osx
    then: "20"
  - if: win
    then: "19"
c_stdlib:
  - if: linux
    then: sysroot
  - if: osx
    then: macosx_deployment_target
  - if: win
    then: vs
c_stdlib_version:
  - if: linux
    then: "2.28"
  - if: osx
    then: "14.0"
  - if: win
    then: "2022"
