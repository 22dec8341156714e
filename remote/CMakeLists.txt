find_package(LibArchive REQUIRED)

add_subdirectory(ssh)

kindling_library(slurm
    SOURCES slurm/access.cpp slurm/allocation.cpp slurm/batch_script.cpp slurm/capacity.cpp slurm/commands.cpp
            slurm/job_state.cpp slurm/launches.cpp slurm/lint.cpp slurm/lint_commands.cpp slurm/lint_launches.cpp
            slurm/lint_site.cpp slurm/lint_values.cpp slurm/paths.cpp slurm/python_command.cpp slurm/resources.cpp
            slurm/sbatch_options.cpp slurm/sbatch_variables.cpp slurm/shell_commands.cpp slurm/shell_variables.cpp
            slurm/values.cpp
    USES kindling_base)
kindling_library(sites
    SOURCES sites/admission.cpp sites/discovery.cpp sites/job_script.cpp sites/modules.cpp sites/pytorch_facts.cpp
            sites/site.cpp sites/site_settings.cpp sites/storage_space.cpp
    USES kindling_slurm)
kindling_library(jobs
    SOURCES jobs/checksum.cpp jobs/job_folder.cpp jobs/outputs.cpp jobs/upload_bundle.cpp jobs/scheduler.cpp
            jobs/shared_folders.cpp jobs/submission.cpp jobs/status_files.cpp
    USES kindling_ssh kindling_slurm)
target_link_libraries(kindling_jobs PRIVATE LibArchive::LibArchive)
kindling_library(practice
    SOURCES practice/client_tools.cpp practice/configuration.cpp practice/layout.cpp practice/practice_cluster.cpp
            practice/processes.cpp practice/tools.cpp
    USES kindling_ssh Qt6::Network)

if(LINUX)
    add_executable(kindling-practice-supervisor practice/supervisor.cpp)
    target_link_libraries(kindling-practice-supervisor PRIVATE kindling_practice)
endif()
