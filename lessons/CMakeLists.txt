pkg_check_modules(cmark REQUIRED IMPORTED_TARGET libcmark-gfm)

kindling_library(course
    SOURCES course/answer.cpp course/attributes.cpp course/course.cpp course/customization.cpp
            course/episode_reader.cpp course/evidence.cpp course/exercise.cpp course/fenced_divs.cpp course/figure.cpp
            course/goal.cpp course/markdown.cpp course/progress.cpp course/quantity.cpp course/r_expression.cpp
            course/route.cpp course/source.cpp
    USES kindling_slurm)
target_link_libraries(kindling_course PRIVATE PkgConfig::cmark)
