#include "ui/window/action_registry.h"

#include "ui/controls/icons.h"

namespace normalscope {

QAction* ActionRegistry::addCommand(QMenu* menu, const Command& command,
                                    const QList<QKeySequence>& shortcuts) {
    auto* action = new QAction(makeIcon(command.iconId), command.caption.label, this);
    action->setShortcuts(shortcuts);
    action->setStatusTip(command.caption.toolTip);
    action->setToolTip(command.caption.toolTip +
                       (action->shortcut().isEmpty()
                            ? QString()
                            : " (" + action->shortcut().toString(QKeySequence::NativeText) + ")"));
    menu->addAction(action);
    window_->addAction(action);
    connect(action, &QAction::triggered, this, [this, run = command.callback] {
        run();
        refreshActions();
    });
    addRefreshCallback([action, isEnabled = command.isEnabled] { action->setEnabled(isEnabled()); });
    return action;
}

QAction* ActionRegistry::addToggle(QMenu* menu, const Caption& caption, const Binding<bool>& binding,
                                   const QKeySequence& shortcut, const QString& iconId) {
    QAction* action = addCommand(
        menu, {.caption = caption, .callback = [=] { binding.set(!binding.get()); }, .iconId = iconId},
        {shortcut});
    action->setCheckable(true);
    action->setIconVisibleInMenu(false);
    addRefreshCallback([=] { action->setChecked(binding.get()); });
    return action;
}

void ActionRegistry::refreshActions() {
    for (const auto& callback : refreshCallbacks_) callback();
}

QStringList ActionRegistry::formatShortcutRows() const {
    QStringList rows;
    for (const QAction* action : findChildren<QAction*>()) {
        const QString shortcutText = action->shortcut().toString(QKeySequence::NativeText);
        if (!shortcutText.isEmpty()) {
            rows << QString("<tr><td><b>%1</b>&nbsp;&nbsp;</td><td>%2</td></tr>")
                        .arg(shortcutText.toHtmlEscaped(),
                             action->text().remove('&').remove(u'…').toHtmlEscaped() +
                                 "&nbsp;&nbsp;</td><td>" + action->statusTip());
        }
    }
    return rows;
}

}  // namespace normalscope
