#include "app/gui/results/timeline_view.h"

#include "app/core/analysis/step_time/speedups.h"
#include "app/gui/charts/lanes_widget.h"
#include "app/gui/controls/widgets.h"

namespace kindling::gui {

TimelineView::TimelineView()
    : m_verdict(makeMessageLabel({}, "heading")),
      m_lanes(new LanesWidget),
      m_source(makeLabel({}, "quiet")),
      m_advice(makeMessageLabel({}))
{
    m_verdict->setObjectName("timelineVerdict");
    m_source->setObjectName("timelineSource");
    m_advice->setObjectName("timelineAdvice");
    auto *content = new QWidget;
    QBoxLayout *column = makeColumn(content, {0, 10, 0, 0});
    for (QWidget *part : QWidgetList{m_verdict, m_lanes, m_source, m_advice})
        column->addWidget(part);
    column->addStretch();
    makeColumn(this)->addWidget(makeScrolling(content, tr("Timeline")));
}

void TimelineView::setRun(const Run *run, const QString &name)
{
    const std::optional<TimedStep> typical = run ? run->summary.typicalStep : std::nullopt;
    for (QWidget *part : QWidgetList{m_verdict, m_lanes, m_advice})
        part->setVisible(typical.has_value());
    if (!run || !typical)
        return m_source->setText(tr("Train on a GPU, real or virtual, to see where the time of a step goes."));

    const Summary &summary = run->summary;
    const bool isMeasured = !summary.stepSeconds.estimated;
    const bool isExperiment = run->spec.experiment() != nullptr;
    const QList<Speedup> speedups = speedupsFor(summary);
    setMessageText(*m_verdict, describeBottleneck(*typical)
                                   + (speedups.isEmpty() ? QString() : ' ' + speedups.first().text(isExperiment)));
    m_lanes->setLanes(lanesOf(*typical, isMeasured), typical->seconds);

    const QString source =
        (isMeasured ? tr("A typical step, measured on the %1.") : tr("A typical step, estimated for the %1."))
            .arg(qt(summary.device.value_or(DeviceInfo()).name));
    m_source->setText(name.isEmpty() ? source : name + ": " + source);
    QStringList others;
    for (const Speedup &speedup : speedups.mid(1))
        others << speedup.text(isExperiment);
    setMessageText(*m_advice, others.join('\n'));
}

} // namespace kindling::gui
