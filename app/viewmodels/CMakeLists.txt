pkg_check_modules(vterm REQUIRED IMPORTED_TARGET vterm)

kindling_library(viewmodels
    SOURCES
        background_runs.cpp
        cluster_session.cpp
        course_session.cpp
        experiment_session.cpp
        instructor_session.cpp
        job_draft.cpp
        participation.cpp
        precision_benchmark.cpp
        progress_store.cpp
        run_catalog.cpp
        run_list_model.cpp
        run_session.cpp
        run_watcher.cpp
        script_file.cpp
        script_session.cpp
        step_session.cpp
        terminal/escape_filter.cpp
        terminal/step_terminal.cpp
        terminal/terminal_screen.cpp
        terminal/terminal_session.cpp
    USES kindling_setup Qt6::Concurrent)
target_link_libraries(kindling_viewmodels PRIVATE PkgConfig::vterm)
set_target_properties(kindling_viewmodels PROPERTIES AUTOMOC ON)
