#include "ui/viewport/welcome.h"

#include "ui/controls/icons.h"

#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

namespace normalscope {

QWidget* makeWelcomePanel(const std::vector<Command>& commands) {
    auto* panel = new QWidget;
    panel->setObjectName("welcome");
    auto* layout = new QVBoxLayout(panel);
    layout->setContentsMargins(28, 20, 28, 24);
    layout->setSpacing(8);
    auto* titleLabel = new QLabel(QObject::tr("Diagnose shading artifacts"));
    titleLabel->setObjectName("title");
    layout->addWidget(titleLabel);
    layout->addWidget(new QLabel(QObject::tr("Drop a model here to inspect its normals.")));
    layout->addSpacing(6);
    for (const Command& command : commands) {
        auto* button = new QPushButton(makeIcon(command.iconId), command.caption.label);
        applyCaption(button, command.caption);
        QObject::connect(button, &QPushButton::clicked, panel, command.callback);
        layout->addWidget(button);
    }
    return panel;
}

}  // namespace normalscope
