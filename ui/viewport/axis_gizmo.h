#pragma once

#include "ui/document/view.h"

#include <QWidget>

namespace normalscope {

/// Displays the orientation of the world axes in view space.
class AxisGizmo : public QWidget {
public:
    explicit AxisGizmo(const View& view);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const View& view_;
};

}  // namespace normalscope
