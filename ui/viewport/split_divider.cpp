#include "ui/viewport/split_divider.h"

#include <QMouseEvent>
#include <QPainter>

namespace normalscope {

SplitDivider::SplitDivider(View& view, QWidget* viewport) : QWidget(viewport), view_(view) {
    setAccessibleName(tr("Divider"));
    setToolTip(tr("Drag to compare the stored and the current normals"));
    setCursor(Qt::SplitHCursor);
    setFocusPolicy(Qt::StrongFocus);
    viewport->installEventFilter(this);
    connect(&view, &View::settingsChanged, this, &SplitDivider::syncWithSettings);
    syncWithSettings();
}

QRect SplitDivider::getHandleRect() const {
    return {0, 10, width(), fontMetrics().height() + 10};
}

QString SplitDivider::getLeftLabel() const {
    constexpr int kMaxWidth = 160;
    const View::SecondaryModel& other = view_.getSecondaryModel(View::Role::OtherVersion);
    return other.scene ? fontMetrics().elidedText(other.name, Qt::ElideMiddle, kMaxWidth) : tr("Stored");
}

void SplitDivider::syncWithSettings() {
    constexpr int kHitAreaHalfWidth = 6;
    const int halfWidth = std::max(fontMetrics().horizontalAdvance(tr("Current")),
                                   fontMetrics().horizontalAdvance(getLeftLabel())) +
                          20;
    setGeometry(
        static_cast<int>(view_.getSettings().splitPosition * static_cast<float>(parentWidget()->width())) -
            halfWidth,
        0, 2 * halfWidth, parentWidget()->height());
    setMask(QRegion(getHandleRect()) +
            QRect(halfWidth - kHitAreaHalfWidth, 0, 2 * kHitAreaHalfWidth, height()));
    setVisible(view_.getSettings().isSplit());
}

bool SplitDivider::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) syncWithSettings();
    return false;
}

void SplitDivider::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(palette().window());
    painter.drawRoundedRect(getHandleRect(), 6, 6);
    painter.fillRect(width() / 2 - 1, 0, 2, height(), palette().highlight());
    painter.setPen(palette().windowText().color());
    painter.drawText(getHandleRect().adjusted(0, 0, -width() / 2, 0), Qt::AlignCenter, getLeftLabel());
    painter.drawText(getHandleRect().adjusted(width() / 2, 0, 0, 0), Qt::AlignCenter, tr("Current"));
}

void SplitDivider::setSplitPosition(double fraction) {
    view_.setSetting(&ViewSettings::splitPosition, static_cast<float>(std::clamp(fraction, 0.02, 0.98)));
}

void SplitDivider::mouseMoveEvent(QMouseEvent* event) {
    setSplitPosition(parentWidget()->mapFromGlobal(event->globalPosition()).x() / parentWidget()->width());
}

void SplitDivider::keyPressEvent(QKeyEvent* event) {
    const int direction = int{event->key() == Qt::Key_Right} - int{event->key() == Qt::Key_Left};
    event->setAccepted(direction != 0);
    setSplitPosition(view_.getSettings().splitPosition + 0.05 * direction);
}

}  // namespace normalscope
