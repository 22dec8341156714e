cmake_minimum_required(VERSION 3.25)
project(Kindling VERSION 0.1.0 LANGUAGES CXX)

set(KINDLING_RUNTIME "" CACHE PATH "The environment that holds Python, OpenSSH and Lmod")
option(BUILD_TESTING "Build the tests" ON)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# The build folder has the shape of an installation (base/installation.h), with links back to the sources.
set(share ${PROJECT_BINARY_DIR}/share/kindling)
file(MAKE_DIRECTORY ${share})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources ${share}/resources SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/engine/python ${share}/python SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/lessons/gpu-training ${share}/course SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs ${share}/docs SYMBOLIC)
if(KINDLING_RUNTIME)
    file(CREATE_LINK ${KINDLING_RUNTIME} ${share}/runtime SYMBOLIC)
endif()

add_subdirectory(engine)

include(engine/cmake/Options.cmake)
kindling_sanitize_folder()
find_package(Qt6 6.8 REQUIRED COMPONENTS Charts Concurrent Core Network Svg Widgets)
find_package(PkgConfig REQUIRED)
add_compile_definitions(QT_NO_CAST_TO_ASCII QT_RESTRICTED_CAST_FROM_ASCII QT_NO_FOREACH KINDLING_VERSION="${PROJECT_VERSION}")

# Each folder is a library that names what it uses, so an include against the arrows fails to link.
function(kindling_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
    add_library(kindling_${name} STATIC ${arg_SOURCES})
    target_link_libraries(kindling_${name} PUBLIC ${arg_USES})
    kindling_share_headers(kindling_${name})
endfunction()

# Qt Core and the JSON library are parsed once, for all.
function(kindling_share_headers target)
    target_precompile_headers(${target} REUSE_FROM kindling_base)
endfunction()

# Each translation unit spends two seconds on Qt's and the JSON library's templates before it reaches a line of ours, so
# sources are compiled in batches. Names in anonymous namespaces must therefore differ within a library.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 10)

add_subdirectory(base)
add_subdirectory(remote)
add_subdirectory(lessons)
add_subdirectory(app)
add_subdirectory(installers)
set(CMAKE_UNITY_BUILD OFF)

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
