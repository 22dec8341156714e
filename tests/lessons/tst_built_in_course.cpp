#include "base/files.h"
#include "base/installation.h"
#include "lessons/course/course.h"
#include "tests/support/checks.h"

#include <QDir>

using namespace kindling;
using namespace kindling::course;

namespace {

QString proseOf(const QList<Block> &blocks, bool isWanted, const QString &div)
{
    QString text;
    for (const Block &block : blocks) {
        if (isWanted && block.type == Block::Type::Markdown)
            text += block.text;
        text += proseOf(block.children, block.isDiv(div) || div.isEmpty(), div);
    }
    return text;
}

} // namespace

/// What `course check` does not ask of other courses. It runs nothing.
class TestBuiltInCourse : public QObject
{
    Q_OBJECT

    Course m_course = Course::load(installation::builtInCourse()).value();

    QString stepsThat(const std::function<bool(const Step &)> &isFaulty) const
    {
        QStringList ids;
        for (const Step *step : m_course.steps()) {
            if (isFaulty(*step))
                ids << step->id;
        }
        return ids.join(' ');
    }

private slots:
    void itReadsWithoutMistakes() { QCOMPARE(m_course.mistakes().value(0).text(), ""); }

    void releasedIdsAndNumbersKeepTheirMeaning()
    {
        const QStringList released =
            readText(TESTS_FOLDER "/cases/released-steps.txt").value().split('\n', Qt::SkipEmptyParts);
        QStringList lessons;
        for (const QString &id : released) {
            QVERIFY2(m_course.findStep(id), qPrintable(id));
            lessons << id.section('/', 0, 0);
        }
        lessons.removeDuplicates();
        QCOMPARE(lessons.size(), 12);
        for (const auto &[index, id] : std::views::enumerate(lessons))
            QCOMPARE(m_course.only({QString::number(index + 1)}).value().episodes.first().id, id);
    }

    void everyCodingExerciseHasAnotherRightAnswerAndAWrongOne()
    {
        QCOMPARE(stepsThat([](const Step &step) {
                     const auto *script = step.as<ScriptExercise>();
                     const auto *terminal = step.as<TerminalExercise>();
                     const OtherAnswers *answers = script ? &script->answers : terminal ? &terminal->answers : nullptr;
                     return answers && (answers->right.isEmpty() || answers->wrong.isEmpty());
                 }),
                 "");
    }

    void everyTerminalAsksTheClusterOrTheLaptop()
    {
        QCOMPARE(stepsThat([](const Step &step) {
                     const auto *terminal = step.as<TerminalExercise>();
                     return terminal && terminal->inspect.isEmpty()
                            && terminal->laptop.value_or(LaptopTask()).inspect.isEmpty();
                 }),
                 "");
    }

    void everyGuessHasABox()
    {
        QCOMPARE(stepsThat([](const Step &step) {
                     return !step.prediction()
                            && proseOf(step.blocks, false, "challenge").contains("guess", Qt::CaseInsensitive);
                 }),
                 "");
    }

    void everyPictureIsShownWithAltTextAndSuitsBothThemes()
    {
        QString text;
        for (const Step *step : m_course.steps())
            text += proseOf(step->blocks, true, {});
        const QDir folder(m_course.folder + "/episodes/fig");
        QCOMPARE_GE(folder.entryList(QDir::Files).size(), 9);
        for (const QString &name : folder.entryList(QDir::Files)) {
            QVERIFY2(text.contains(QRegularExpression(R"(!\[[^\]]{40,}\]\(fig/)" + name)), qPrintable(name));
            VERIFY_CONTAINS(readText(folder.filePath(name)).value(), "<svg class=\"themed\"");
        }
    }

    void everyLessonHasNotesAndIsOnTheLongestRoute()
    {
        QList<int> minutes;
        std::ranges::transform(m_course.routes, std::back_inserter(minutes), &Route::minutes);
        QCOMPARE(minutes, QList({90, 180, 2 * 7 * 60}));
        for (const Episode &episode : std::as_const(m_course.episodes)) {
            QVERIFY2(m_course.routes.last().lessonIds().contains(episode.id), qPrintable(episode.id));
            VERIFY_CONTAINS(proseOf(episode.steps.first().blocks, false, "instructor"),
                            QString("%1 minutes").arg(episode.minutes));
        }
    }
};

QTEST_GUILESS_MAIN(TestBuiltInCourse)
#include "tst_built_in_course.moc"
