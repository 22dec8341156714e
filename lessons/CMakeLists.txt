pkg_check_modules(cmark REQUIRED IMPORTED_TARGET libcmark-gfm)

kindling_library(course
    SOURCES course/course.cpp course/episode_reader.cpp course/exercise.cpp course/fenced_divs.cpp course/goal.cpp
            course/markdown.cpp course/progress.cpp
    USES kindling_base)
target_link_libraries(kindling_course PRIVATE PkgConfig::cmark)
