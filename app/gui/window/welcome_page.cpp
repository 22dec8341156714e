#include "app/gui/window/welcome_page.h"

#include "app/gui/controls/widgets.h"
#include "base/installation.h"

namespace kindling::gui {
namespace {

QWidget *makeWelcomeCard(Icon icon, const QString &title, const QString &explanation, QPushButton *button)
{
    QPushButton *picture = makeIconButton(icon, {}, {});
    picture->setIcon(iconOf(icon, /*isAccented=*/true));
    picture->setIconSize({34, 34});
    picture->setFocusPolicy(Qt::NoFocus);
    picture->setAttribute(Qt::WA_TransparentForMouseEvents);
    button->setMinimumWidth(160);

    auto *card = new QFrame;
    setRole(card, "card");
    QBoxLayout *words = makeColumn(nullptr, {}, 2);
    words->addWidget(makeLabel(title, "subtitle"));
    words->addWidget(makeLabel(explanation, "quiet"));
    QBoxLayout *row = makeRow(card, {16, 16, 18, 16}, 14);
    row->addWidget(picture);
    row->addLayout(words, 1);
    row->addWidget(button);
    return card;
}

} // namespace

WelcomePage::WelcomePage()
{
    setObjectName("welcomePage");
    setRole(this, "page");
    const auto buttonTo = [this](const QString &destination, const QString &text, const char *role) {
        QPushButton *button = makeButton(text, "welcome-" + destination, role);
        connect(button, &QPushButton::clicked, this, [this, destination] { emit chosen(destination); });
        return button;
    };
    auto *logo = new QLabel;
    logo->setPixmap(QIcon(installation::resource("icons/kindling.svg")).pixmap(56));

    auto *content = new QWidget;
    content->setMaximumWidth(760);
    QBoxLayout *column = makeColumn(content, {24, 16, 24, 16}, 12);
    column->addStretch(2);
    column->addWidget(logo);
    column->addWidget(makeLabel(tr("Welcome to Kindling"), "title"));
    column->addWidget(makeLabel(tr("Learn to train on GPUs and to use a Slurm cluster. You need neither to begin: this "
                                   "computer has a virtual GPU and a practice cluster."),
                                "prose"));
    column->addSpacing(8);
    column->addWidget(makeWelcomeCard(Icon::Course, tr("Take the course"),
                                      tr("Short steps, each with something to run. Your progress is saved."),
                                      buttonTo("course", tr("Open the course"), "primary")));
    column->addWidget(makeWelcomeCard(Icon::Script, tr("Check my script"),
                                      tr("See whether it will run, what memory it needs, and how long it will take."),
                                      buttonTo("scripts", tr("Open my scripts"), "")));
    column->addWidget(makeWelcomeCard(Icon::Workshop, tr("Join a workshop"),
                                      tr("Open the file that your instructor gave you."),
                                      buttonTo("workshop", tr("Join a workshop"), "")));
    column->addStretch(3);

    auto *centred = new QWidget;
    QBoxLayout *row = makeRow(centred);
    row->addStretch(1);
    row->addWidget(content, 100);
    row->addStretch(1);
    makeColumn(this)->addWidget(makeScrolling(centred, tr("Welcome")));
}

} // namespace kindling::gui
