#pragma once

#include "core/base/stopwatch.h"
#include "ui/document/workspace.h"

#include <QStatusBar>
#include <QTimer>

class QLabel;
class QProgressBar;
class QToolButton;

namespace normalscope {

/// Shows status messages, the model's element counts and warnings, and task progress with a Cancel button.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusBar(Workspace& workspace);

private:
    void updateProgress();
    void updateModelSummary();

    Workspace& workspace_;
    std::vector<Worker*> workers_;
    QLabel* stageLabel_;
    QProgressBar* progressBar_;
    QToolButton* cancelButton_;
    QToolButton* warningsButton_;
    QLabel* elementCountsLabel_;
    QTimer pollTimer_;
    Stopwatch taskStopwatch_;
};

}  // namespace normalscope
