#include "app/gui/experiment/place_choice.h"

#include "app/core/cards/cards.h"

#include <QCheckBox>
#include <QComboBox>

namespace kindling::gui {

QList<Place> allLocalPlaces()
{
    QList<Place> places{Place()};
    if (hasRealGpu())
        places << Place::best();
    std::vector<Card> cards = allCards().value_or(std::vector<Card>());
    std::ranges::sort(cards, {}, &Card::memoryBytes);
    for (const Card &card : cards)
        places << Place{.kind = Place::Kind::Virtual, .card = card};
    return places;
}

QWidget *makePlaceChoice(WorkSession &session, const QList<Place> &places)
{
    auto *box = new QComboBox;
    box->setObjectName("place");
    box->setAccessibleName(Tr::tr("Run on"));
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMaxVisibleItems(20);
    for (const Place &place : places)
        box->addItem(place.label(), place.id());

    const auto showPlace = [box, &session] {
        const Place &place = session.state().place;
        if (box->findData(place.id()) < 0)
            box->addItem(place.label(), place.id());
        box->setCurrentIndex(box->findData(place.id()));
    };
    QObject::connect(box, &QComboBox::activated, &session, [box, &session] {
        session.setPlace(Place::parse(box->currentData().toString(), {}).value_or(Place()));
    });
    QObject::connect(&session, &WorkSession::stateChanged, box, showPlace);
    showPlace();
    return box;
}

QWidget *makeDrySwitch(WorkSession &session, const QString &label)
{
    auto *dry = new QCheckBox(label);
    dry->setObjectName("dry");
    dry->setToolTip(Tr::tr("Follows shapes and memory only, so work far larger than this computer takes a moment."));
    const auto showDry = [dry, &session] {
        dry->setChecked(session.state().dry);
        dry->setEnabled(session.state().place.card.has_value());
    };
    QObject::connect(dry, &QCheckBox::clicked, &session, &WorkSession::setDry);
    QObject::connect(&session, &WorkSession::stateChanged, dry, showDry);
    showDry();
    return dry;
}

} // namespace kindling::gui
