kindling_library(setup
    SOURCES
        backup.cpp
        bug_report.cpp
        cluster_status.cpp
        connection_test.cpp
        data_fetch.cpp
        doctor.cpp
        download.cpp
        environment.cpp
        environment_base.cpp
        environment_plan.cpp
        site_software.cpp
        ssh_import.cpp
        test_job.cpp
        unpack.cpp
        zip_file.cpp
    USES kindling_classroom Qt6::Network)
target_link_libraries(kindling_setup PRIVATE LibArchive::LibArchive)
