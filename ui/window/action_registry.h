#pragma once

#include "ui/controls/form.h"

#include <QKeySequence>
#include <QMenu>

namespace normalscope {

/// Creates menu actions, and synchronizes their checked and enabled states with the bound values.
class ActionRegistry : public QObject {
public:
    explicit ActionRegistry(QWidget* window) : QObject(window), window_(window) {}

    QAction* addCommand(QMenu* menu, const Command& command, const QList<QKeySequence>& shortcuts = {});
    QAction* addToggle(QMenu* menu, const Caption& caption, const Binding<bool>& binding,
                       const QKeySequence& shortcut = {}, const QString& iconId = {});
    /// Adds a mutually exclusive action that is checked while `value` equals `optionValue`.
    template <class T>
    QAction* addOption(QMenu* menu, const Caption& caption, const Binding<T>& binding, T optionValue,
                       const QKeySequence& shortcut = {}, const QString& iconId = {}) {
        return addToggle(
            menu, caption,
            {[=] { return binding.get() == optionValue; }, [=](bool) { binding.set(optionValue); }}, shortcut,
            iconId);
    }

    void refreshActions();
    void addRefreshCallback(std::function<void()> callback) {
        refreshCallbacks_.push_back(std::move(callback));
    }
    /// Returns one HTML table row for each action that has a shortcut.
    [[nodiscard]] QStringList formatShortcutRows() const;

private:
    QWidget* window_;
    std::vector<std::function<void()>> refreshCallbacks_;
};

}  // namespace normalscope
