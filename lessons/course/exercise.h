#pragma once

#include "lessons/course/fenced_divs.h"
#include "lessons/course/goal.h"
#include "protocol/knob.h"

namespace kindling::course {

/// An experiment with some knobs to turn, and perhaps a goal.
struct ExperimentExercise
{
    struct Control
    {
        const Knob *knob = nullptr;
        std::vector<Json> values; ///< those on offer; empty for all that the knob allows
    };

    Json settings;
    QList<Control> controls;
    QStringList places; ///< on the laptop; the first is the default
    bool dry = false;
    QString tab; ///< the one of resultTabs() that is shown first
    Goal goal;
    Json solution; ///< the settings that reach the goal, if the first ones do not
};

/// In the order that the window has them.
inline QStringList resultTabs()
{
    return {"memory", "layers", "speed", "loss", "code", "log"};
}

struct Quiz
{
    struct Answer
    {
        QString markdown;
        QString reason;
        bool correct = false;
    };

    QList<Answer> answers;
};

/// From a `::: experiment` div, which holds a block of YAML.
Result<ExperimentExercise> readExperimentExercise(const Block &div, const QString &source);

/// From a `::: quiz` div, which holds a task list. The lines indented under an answer are its reason.
Result<Quiz> readQuiz(const Block &div, const QString &source);

} // namespace kindling::course
