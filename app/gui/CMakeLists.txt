add_library(kindling_gui STATIC
    charts/capacity_bar.cpp charts/chart_pointer.cpp charts/chart_widget.cpp charts/run_charts.cpp charts/saving.cpp
    charts/lanes_widget.cpp charts/ticks.cpp
    clusters/add_cluster_dialog.cpp clusters/by_hand_button.cpp
    clusters/check_lines.cpp clusters/checklist_view.cpp clusters/cluster_pane.cpp
    clusters/clusters_page.cpp clusters/login_dialogs.cpp clusters/queue_view.cpp clusters/remote_run_form.cpp clusters/setup_view.cpp
    clusters/submit_dialog.cpp
    controls/banner.cpp controls/code_view.cpp controls/desktop.cpp controls/highlighter.cpp controls/links.cpp
    controls/segmented_choice.cpp controls/split_view.cpp controls/unbroken_code.cpp controls/widgets.cpp
    editor/code_editor.cpp editor/file_editor.cpp editor/find_bar.cpp editor/findings_view.cpp
    editor/line_edits.cpp editor/script_editor.cpp
    experiment/data_offer.cpp experiment/setting_editors.cpp experiment/settings_form.cpp experiment/target_choice.cpp
    experiment/run_buttons.cpp experiment/spread_form.cpp
    help/help_menu.cpp help/manual_window.cpp help/report_dialog.cpp
    instructor/board_model.cpp instructor/board_view.cpp instructor/guesses_view.cpp instructor/instructor_page.cpp
    instructor/make_workshop_dialog.cpp instructor/notes_window.cpp instructor/rehearsal_view.cpp
    lesson/block_view.cpp lesson/choice_guess_view.cpp lesson/course_page.cpp lesson/figure_image.cpp
    lesson/exercise_view.cpp lesson/guess_view.cpp lesson/lesson_page.cpp
    lesson/log_exercise_view.cpp lesson/prose.cpp lesson/quiz_view.cpp lesson/run_exercise_view.cpp
    lesson/requirements_view.cpp lesson/step_view.cpp lesson/terminal_exercise_view.cpp
    logs/logs_page.cpp
    playground/fixes_view.cpp playground/playground_page.cpp playground/precision_view.cpp
    results/code_tab.cpp results/diagnosis_view.cpp results/fix_list.cpp results/layer_table.cpp
    results/result_panel.cpp results/run_status.cpp results/scaling_view.cpp results/tasks_view.cpp
    results/comparison_view.cpp results/file_preview.cpp results/files_view.cpp results/metrics_view.cpp
    results/packages_dialog.cpp results/timeline_view.cpp
    runs/disk_dialog.cpp runs/label_dialog.cpp runs/rerun_dialog.cpp runs/run_actions.cpp runs/run_table.cpp
    runs/runs_page.cpp
    scripts/preflight_view.cpp scripts/project_files.cpp scripts/script_form.cpp scripts/scripts_page.cpp
    terminal/line_painter.cpp terminal/terminal_page.cpp terminal/terminal_pane.cpp terminal/terminal_widget.cpp
    theme/icons.cpp theme/theme.cpp
    window/activity.cpp window/appearance.cpp window/lesson_list.cpp window/main_window.cpp window/navigation_tree.cpp
    window/backup_dialog.cpp window/quit_dialog.cpp window/sidebar.cpp window/welcome_page.cpp
    workshop/join_dialog.cpp workshop/workshop_page.cpp)
target_link_libraries(kindling_gui PUBLIC kindling_course kindling_viewmodels Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg)
target_precompile_headers(kindling_gui PRIVATE <QtWidgets> <nlohmann/json.hpp> <expected> <future>)
set_target_properties(kindling_gui PROPERTIES AUTOMOC ON)

add_executable(kindling-window main.cpp)
target_link_libraries(kindling-window PRIVATE kindling_gui)
