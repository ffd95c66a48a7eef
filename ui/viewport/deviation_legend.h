#pragma once

#include "ui/render/renderer.h"

#include <QWidget>

namespace normalscope {

/// The color scale of the deviation heat map, below a histogram of the per-vertex deviation.
class DeviationLegend : public QWidget {
public:
    DeviationLegend();

    void setStatistics(const QString& title, float rangeDegrees, const FrameStatistics& statistics);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString title_;
    float rangeDegrees_ = 1;
    FrameStatistics statistics_;
};

}  // namespace normalscope
