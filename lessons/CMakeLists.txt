pkg_check_modules(cmark REQUIRED IMPORTED_TARGET libcmark-gfm)

kindling_library(course
    SOURCES course/attributes.cpp course/course.cpp course/episode_reader.cpp course/exercise.cpp
            course/fenced_divs.cpp course/figure.cpp course/goal.cpp course/markdown.cpp course/progress.cpp
            course/quantity.cpp course/source.cpp
    USES kindling_slurm)
target_link_libraries(kindling_course PRIVATE PkgConfig::cmark)
