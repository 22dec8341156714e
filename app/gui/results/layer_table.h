#pragma once

#include "protocol/event.h"

#include <QTreeWidget>

namespace kindling::gui {

/// What each layer held at the run's peak.
class LayerTable final : public QTreeWidget
{
    Q_OBJECT

public:
    LayerTable();
    void setLayers(const std::vector<LayerBytes> &layers);

private:
    std::vector<LayerBytes> m_layers;
};

} // namespace kindling::gui
