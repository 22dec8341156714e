kindling_library(store
    SOURCES
        card_names.cpp
        cards.cpp
        chosen_cluster.cpp
        cluster_list.cpp
        curve.cpp
        data_sets.cpp
        event_reader.cpp
        notebook.cpp
        presets.cpp
        printed_metrics.cpp
        python_environment.cpp
        python_project.cpp
        requirements.cpp
        run_curves.cpp
        run_feed.cpp
        run_folder.cpp
        run_index.cpp
        run_outputs.cpp
        run_store.cpp
        run_trash.cpp
        settings.cpp
        site_cards.cpp
        targets.cpp
        tensorboard.cpp
    USES kindling_model kindling_practice)
set_target_properties(kindling_store PROPERTIES AUTOMOC ON)
