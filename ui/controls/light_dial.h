#pragma once

#include "ui/document/binding.h"
#include "ui/render/lighting.h"

#include <QWidget>

namespace normalscope {

/// Edits a light's direction by dragging. The inner disc is the front hemisphere, the outer ring the back
/// hemisphere.
class LightDial : public QWidget {
public:
    explicit LightDial(Binding<Light> light);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    /// Radial distance in pixels per radian of polar angle, measured from the front direction (+Z).
    [[nodiscard]] double getPixelsPerRadian() const;

    Binding<Light> light_;
};

}  // namespace normalscope
