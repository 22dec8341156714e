kindling_library(classroom
    SOURCES
        answer_runner.cpp
        by_hand.cpp
        course_check.cpp
        judging.cpp
        laptop_shell.cpp
        presenting.cpp
        proofs.cpp
        site_facts.cpp
        step_work.cpp
        terminal_step.cpp
        workshop/board.cpp
        workshop/board_export.cpp
        workshop/embedded_course.cpp
        workshop/hand_in.cpp
        workshop/making.cpp
        workshop/membership.cpp
        workshop/recording.cpp
        workshop/rehearsal.cpp
        workshop/workshop.cpp
    USES kindling_course kindling_execution)
target_link_libraries(kindling_classroom PRIVATE ZLIB::ZLIB)
