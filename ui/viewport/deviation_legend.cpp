#include "ui/viewport/deviation_legend.h"

#include "ui/controls/qt_color.h"
#include "ui/render/colors.h"

#include <QPainter>

namespace normalscope {

DeviationLegend::DeviationLegend() {
    setFixedSize(36 * fontMetrics().horizontalAdvance('0'), 2 * fontMetrics().height() + 76);
    setAttribute(Qt::WA_TransparentForMouseEvents);
}

void DeviationLegend::setStatistics(const QString& title, float rangeDegrees,
                                    const FrameStatistics& statistics) {
    title_ = title;
    rangeDegrees_ = rangeDegrees;
    statistics_ = statistics;
    setAccessibleName(title);
    update();
}

void DeviationLegend::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(palette().window());
    painter.drawRoundedRect(rect(), 6, 6);

    const QRectF contentRect = rect().adjusted(10, 6, -10, -6);
    const double lineHeight = fontMetrics().height();
    const QRectF colorBarRect(contentRect.left(), contentRect.bottom() - lineHeight - 12, contentRect.width(),
                              10);
    QLinearGradient gradient(colorBarRect.topLeft(), colorBarRect.topRight());
    for (double stopIndex = 0; const vec3& color : colors::kHeatMap) {
        gradient.setColorAt(stopIndex++ / (colors::kHeatMap.size() - 1), toQColor(color));
    }
    painter.fillRect(colorBarRect, gradient);

    // The logarithmic scale keeps bins with a few vertices visible next to bins with millions.
    const double maxLogCount = std::log1p(static_cast<double>(std::ranges::max(statistics_.histogram)));
    const double binWidth = colorBarRect.width() / FrameStatistics::kHistogramBinCount;
    for (double barLeft = colorBarRect.left(); const std::size_t binCount : statistics_.histogram) {
        const double barHeight = binCount == 0 ? 0
                                               : (colorBarRect.top() - contentRect.top() - lineHeight - 6) *
                                                     std::log1p(static_cast<double>(binCount)) / maxLogCount;
        painter.fillRect(QRectF(barLeft, colorBarRect.top() - 2 - barHeight, binWidth - 1, barHeight),
                         palette().placeholderText());
        barLeft += binWidth;
    }

    painter.setPen(palette().windowText().color());
    painter.drawText(contentRect, Qt::AlignTop,
                     fontMetrics().elidedText(title_, Qt::ElideRight, static_cast<int>(contentRect.width())));
    painter.drawText(contentRect, Qt::AlignBottom | Qt::AlignLeft, "0°");
    painter.drawText(contentRect, Qt::AlignBottom | Qt::AlignHCenter,
                     tr("max %1°").arg(statistics_.maxDeviation, 0, 'f', 1));
    painter.drawText(contentRect, Qt::AlignBottom | Qt::AlignRight, QString("≥ %1°").arg(rangeDegrees_));
}

}  // namespace normalscope
