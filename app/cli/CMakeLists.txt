find_package(CLI11 REQUIRED)

add_executable(kindling
    backup.cpp cancel.cpp cards.cpp checklist.cpp class.cpp cluster.cpp collect.cpp command_line.cpp course.cpp cuda.cpp data.cpp
    delete.cpp diagnose.cpp doctor.cpp explaining.cpp export.cpp fit.cpp following.cpp hand_in.cpp lint.cpp logout.cpp main.cpp
    output.cpp packages.cpp practice.cpp preflight.cpp rename.cpp resource_options.cpp resume.cpp run.cpp runs.cpp
    terminal_prompter.cpp workshop.cpp)
target_link_libraries(kindling PRIVATE kindling_setup CLI11::CLI11)
kindling_share_headers(kindling)
add_dependencies(kindling kindling-askpass kindling-login)
