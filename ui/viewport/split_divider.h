#pragma once

#include "ui/document/view.h"

#include <QWidget>

namespace normalscope {

/// The draggable divider of the split view, between the stored and the current normals.
class SplitDivider : public QWidget {
public:
    SplitDivider(View& view, QWidget* viewport);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* /*event*/) override {}
    void mouseReleaseEvent(QMouseEvent* /*event*/) override {}
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void syncWithSettings();
    void setSplitPosition(double fraction);
    [[nodiscard]] QRect getHandleRect() const;
    [[nodiscard]] QString getLeftLabel() const;

    View& view_;
};

}  // namespace normalscope
