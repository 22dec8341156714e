#include "app/gui/window/appearance.h"

#include "app/gui/theme/theme.h"

#include <QMenu>

namespace kindling::gui {

void applyAppearance(const Settings &settings)
{
    const Json theme = settings.value("theme");
    const Json zoom = settings.value("zoom");
    Theme::instance().choose(theme.is_string() ? std::optional(theme == "dark") : std::nullopt);
    Theme::instance().setZoom(zoom.is_number() ? zoom.get<double>() : 1);
}

void addAppearanceActions(QMenu &menu, Settings &settings, const std::function<void(const Result<> &)> &report)
{
    const auto setZoom = [&settings, report](double zoom) { report(settings.set("zoom", zoom)); };
    const auto zoomBy = [=](double change) { return [=] { setZoom(Theme::instance().zoom() + change); }; };
    menu.addAction(Tr::tr("Light or dark theme"), &menu,
                   [&settings, report] { report(chooseTheme(settings, !Theme::instance().isDark())); });
    menu.addAction(Tr::tr("Larger text"), &menu, zoomBy(0.1))->setShortcuts({QKeySequence::ZoomIn, Tr::tr("Ctrl+=")});
    menu.addAction(Tr::tr("Smaller text"), QKeySequence::ZoomOut, &menu, zoomBy(-0.1));
    menu.addAction(Tr::tr("Normal text size"), Tr::tr("Ctrl+0"), &menu, [=] { setZoom(1); });
}

Result<> chooseTheme(Settings &settings, bool dark)
{
    return settings.set("theme", dark ? "dark" : "light");
}

} // namespace kindling::gui
