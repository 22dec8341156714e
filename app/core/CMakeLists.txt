find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)

kindling_library(cards SOURCES cards/cards.cpp cards/place.cpp USES kindling_practice kindling_sites)
kindling_library(data SOURCES data/catalogue.cpp data/download.cpp data/fetch.cpp data/unpack.cpp
    USES kindling_base Qt6::Network)
target_link_libraries(kindling_data PRIVATE LibArchive::LibArchive)

kindling_library(diagnosis
    SOURCES diagnosis/diagnosis.cpp diagnosis/log_lines.cpp diagnosis/log_reader.cpp diagnosis/oom_figures.cpp
            diagnosis/phrase_finder.cpp diagnosis/rules.cpp diagnosis/traceback.cpp
    USES kindling_sites)
kindling_library(runs
    SOURCES runs/advice.cpp runs/csv.cpp runs/curve.cpp runs/event_reader.cpp runs/preflight_report.cpp
            runs/run_curves.cpp runs/run_feed.cpp runs/run_folder.cpp runs/run_store.cpp runs/summary.cpp
    USES kindling_diagnosis)
kindling_library(render SOURCES render/job_files.cpp render/train_script.cpp USES kindling_sites)
kindling_library(scripts SOURCES scripts/python.cpp scripts/rehearser.cpp USES kindling_runs)
kindling_library(fit SOURCES fit/fit.cpp fit/host_memory.cpp fit/prediction.cpp fit/script_fit.cpp
    USES kindling_cards kindling_scripts)
kindling_library(preflight SOURCES preflight/before_submission.cpp preflight/preflight.cpp preflight/site_check.cpp
    USES kindling_fit)
kindling_library(work
    SOURCES work/cluster_collecting.cpp work/cluster_following.cpp work/cluster_reservation.cpp work/cluster_run.cpp
            work/cluster_submitting.cpp work/cluster_turns.cpp work/clusters.cpp
            work/job_plan.cpp work/local_run.cpp work/project.cpp work/recorder.cpp work/run_request.cpp
            work/workbench.cpp
    USES kindling_data kindling_jobs kindling_practice kindling_preflight kindling_render)

kindling_library(clusters
    SOURCES clusters/cluster_list.cpp clusters/cluster_view.cpp clusters/connection_test.cpp clusters/environment.cpp
            clusters/environment_plan.cpp
    USES kindling_work)

kindling_library(teaching
    SOURCES teaching/course_check.cpp teaching/presenting.cpp teaching/site_facts.cpp teaching/step_work.cpp
            teaching/terminal.cpp
    USES kindling_course kindling_work)

kindling_library(workshop
    SOURCES workshop/board.cpp workshop/board_export.cpp workshop/carried_course.cpp workshop/hand_in.cpp
            workshop/making.cpp workshop/membership.cpp workshop/recording.cpp workshop/rehearsal.cpp
            workshop/workshop.cpp
    USES kindling_clusters kindling_teaching)
target_link_libraries(kindling_workshop PRIVATE ZLIB::ZLIB)
kindling_library(doctor SOURCES doctor/doctor.cpp USES kindling_workshop)
kindling_library(live
    SOURCES live/background_runs.cpp live/cluster_session.cpp live/experiment_session.cpp
            live/instructor_session.cpp live/job_draft.cpp live/participation.cpp
            live/precision_race.cpp live/run_watcher.cpp live/script_file.cpp live/script_session.cpp
            live/session_saver.cpp live/terminal_session.cpp live/work_session.cpp
    USES kindling_doctor Qt6::Concurrent)
set_target_properties(kindling_live PROPERTIES AUTOMOC ON)
