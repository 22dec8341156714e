#pragma once

#include "base/yaml_node.h"

namespace kindling::course {

/// A plan for teaching part of a course in a given time.
struct Route
{
    struct Lesson
    {
        QString id;
        int minutes = 0;
        QStringList skippedSteps; ///< whole ids
        int breakMinutes = 0;     ///< after it
    };

    QString id;
    QString title;
    int minutes = 0; ///< of the lessons and the breaks together
    QList<Lesson> lessons;

    QStringList lessonIds() const;
};

struct Course;

/// Reads an entry of `routes` in config.yaml. It is refused if its minutes do not add up.
Result<Route> readRoute(const YamlNode &node, const Course &course);

} // namespace kindling::course
