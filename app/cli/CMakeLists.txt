find_package(CLI11 REQUIRED)

add_executable(kindling
    cards.cpp cancel.cpp cluster.cpp collect.cpp command_line.cpp course.cpp data.cpp diagnose.cpp explaining.cpp
    export.cpp fit.cpp following.cpp lint.cpp main.cpp output.cpp packages.cpp practice.cpp preflight.cpp resource_options.cpp
    resume.cpp run.cpp runs.cpp terminal_prompter.cpp)
target_link_libraries(kindling PRIVATE kindling_clusters kindling_teaching CLI11::CLI11)
kindling_share_headers(kindling)
