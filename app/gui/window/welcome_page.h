#pragma once

#include <QWidget>

namespace kindling::gui {

/// The three things that people come to Kindling for.
class WelcomePage final : public QWidget
{
    Q_OBJECT

public:
    WelcomePage();

signals:
    /// One of Sidebar's pages.
    void chosen(const QString &destination);
};

} // namespace kindling::gui
