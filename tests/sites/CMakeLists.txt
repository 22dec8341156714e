# The test sites need root, so ctest leaves them out unless it is given `-C sites`, as `./dev test -L sites` does.
add_test(NAME setup/sites COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fetch.sh CONFIGURATIONS sites)
set_tests_properties(setup/sites PROPERTIES FIXTURES_SETUP sites LABELS sites TIMEOUT 3600)

foreach(name IN ITEMS by_hand container first_contact out_of_memory packages two_clusters)
    kindling_add_test(sites/${name} TRUE sites
        ${KINDLING_RUNTIME}/bin/python -B -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py CONFIGURATIONS sites)
    set_tests_properties(sites/${name} PROPERTIES LABELS sites PROCESSORS 2)
endforeach()
kindling_add_test(sites/host_names TRUE slurm
    ${KINDLING_RUNTIME}/bin/python -B -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/test_host_names.py CONFIGURATIONS sites)
set_tests_properties(sites/host_names PROPERTIES LABELS sites)

add_executable(print_command print_command.cpp)
target_link_libraries(print_command PRIVATE kindling_sites)
set_target_properties(print_command PROPERTIES AUTOMOC OFF)
