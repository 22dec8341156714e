find_package(yaml-cpp REQUIRED)
find_package(inja REQUIRED)
find_package(ICU REQUIRED COMPONENTS i18n uc)

add_library(kindling_base STATIC
    experiment_settings.cpp file_lock.cpp files.cpp installation.cpp log.cpp programs.cpp suggestion.cpp
    templates.cpp text.cpp text_encoding.cpp units.cpp yaml_edit.cpp yaml_fields.cpp yaml_node.cpp)
if(NOT UNIX)
    message(FATAL_ERROR "base/platform.h has no counterpart for this system yet. On Windows, use WSL2.")
endif()
target_sources(kindling_base PRIVATE local_pty_posix.cpp platform_posix.cpp process_tree.cpp)
target_include_directories(kindling_base PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(kindling_base PUBLIC kindling_protocol Qt6::Core PRIVATE yaml-cpp::yaml-cpp pantor::inja ICU::i18n ICU::uc)
target_precompile_headers(kindling_base PRIVATE <QtCore> <nlohmann/json.hpp> <expected> <stop_token>)

add_executable(kindling-guard guard.cpp process_tree.cpp)
target_include_directories(kindling-guard PRIVATE ${PROJECT_SOURCE_DIR})
add_dependencies(kindling_base kindling-guard)
