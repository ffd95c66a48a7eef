#pragma once

#include "ui/document/workspace.h"

#include <QBoxLayout>
#include <QWidget>

namespace normalscope {

/// Clip selection, playback controls, and the choice between skinned and per-frame recomputed normals.
class TimelineDock : public QWidget {
    Q_OBJECT

public:
    explicit TimelineDock(Workspace& workspace);

private:
    QLayout* makeTransportRow();
    QLayout* makeOptionsRow();
    void findWorstFrame();

    Workspace& workspace_;
    Worker searchWorker_;
};

}  // namespace normalscope
