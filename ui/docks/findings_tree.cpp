#include "ui/docks/findings_tree.h"

#include "ui/controls/form.h"
#include "ui/controls/icons.h"
#include "ui/controls/qt_color.h"
#include "ui/controls/wrapping_delegate.h"
#include "ui/document/text.h"
#include "ui/render/colors.h"

#include <QHeaderView>

namespace normalscope {
namespace {

constexpr std::size_t kMaxChildRowCount = 500;

QString formatCountedName(const QString& name, std::size_t count) {
    return QString("%1 (%2)").arg(name, QLocale(QLocale::English).toString(qulonglong{count}));
}

QString formatShellName(Index shell) {
    return shell == kInvalidIndex ? QObject::tr("Duplicate faces") : QObject::tr("Shell %1").arg(shell);
}

QString formatPercentage(double fraction) {
    const double percent = 100 * std::min(fraction, 1.0);
    if (percent > 0 && percent < 0.01) return "<0.01%";
    return (percent < 10 ? QString::number(percent, 'g', 2) : QString::number(percent, 'f', 0)) + "%";
}

void setRankColumns(QTreeWidgetItem& item, const Finding& finding) {
    item.setText(1, getEnumName(finding.severity));
    item.setText(2, formatPercentage(finding.visibleFraction));
    item.setToolTip(2, toDisplayString(describeVisibleFraction(finding.visibleFraction)));
    item.setTextAlignment(2, Qt::AlignRight | Qt::AlignVCenter);
}

/// Adds a row that counts the children of `parent` that exceed `kMaxChildRowCount`.
void addOverflowRow(QTreeWidgetItem* parent, std::size_t childCount) {
    if (childCount <= kMaxChildRowCount) return;
    (new QTreeWidgetItem(parent, {QObject::tr("and %1 more").arg(childCount - kMaxChildRowCount)}))
        ->setFlags({});
}

}  // namespace

FindingsTree::FindingsTree(const Workspace& workspace) : workspace_(workspace) {
    applyCaption(this, {tr("Findings"), tr("Select a finding to show it in the viewport")});
    setHeaderLabels({tr("Finding"), tr("Severity"), tr("Visible")});
    headerItem()->setToolTip(2, tr("The affected share of the model's visible surface"));
    setIndentation(12);
    setTextElideMode(Qt::ElideMiddle);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // A form layout gives its spare height only to a row with a stretch factor.
    QSizePolicy sizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    sizePolicy.setVerticalStretch(1);
    setSizePolicy(sizePolicy);
    setMinimumHeight(5 * fontMetrics().height());
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    new WrappingDelegate(this);
    connect(this, &QTreeWidget::itemExpanded, this, &FindingsTree::addShellRows);
}

void FindingsTree::populate() {
    const QSignalBlocker signalBlocker(this);
    rows_.clear();
    meshItems_.clear();
    clear();
    meshNames_ = getMeshDisplayNames(*workspace_.document.getScene());
    if (const auto& findings = workspace_.diagnostics.getFindings()) {
        // The findings are ordered by severity, so the kinds are ordered by their most severe finding.
        std::vector<FindingKind> kinds;
        std::map<FindingKind, std::vector<const SplitFinding*>> findingsByKind;
        for (const SplitFinding& splitFinding : *findings) {
            if (!findingsByKind.contains(splitFinding.finding.kind))
                kinds.push_back(splitFinding.finding.kind);
            findingsByKind[splitFinding.finding.kind].push_back(&splitFinding);
        }
        for (const FindingKind kind : kinds) {
            std::ranges::stable_sort(findingsByKind[kind], std::greater(), [](const SplitFinding* entry) {
                return entry->finding.visibleFraction;
            });
            addKindRows(findingsByKind[kind]);
        }
    }
    addIgnoredRows();
    // Expanding a row lays out only the rows that exist by then.
    doItemsLayout();
}

QTreeWidgetItem* FindingsTree::addRow(QTreeWidgetItem* parent, const Row& row, const QString& text) {
    auto* item = new QTreeWidgetItem(parent, {text});
    item->setToolTip(0, toRichText(text));
    rows_.emplace(item, row);
    return item;
}

void FindingsTree::addKindRows(std::span<const SplitFinding* const> findings) {
    Finding total = findings[0]->finding;
    for (const SplitFinding* entry : findings.subspan(1)) {
        // Meshes share images.
        if (total.detail.empty() || !total.detail.contains(entry->finding.detail))
            total.count += entry->finding.count;
        if (!total.detail.contains(entry->finding.detail)) total.detail += ", " + entry->finding.detail;
        total.visibleFraction += entry->finding.visibleFraction;
        total.severity = std::min(total.severity, entry->finding.severity);
    }
    total.detail.clear();
    QTreeWidgetItem* kindItem =
        addRow(invisibleRootItem(), {{total.kind}}, toDisplayString(describeFinding(total)));
    kindItem->setIcon(0, makeSwatchIcon(toQColor(colors::getFindingColor(total))));
    setRankColumns(*kindItem, total);
    for (const SplitFinding* entry : findings.first(std::min(findings.size(), kMaxChildRowCount))) {
        const Finding& finding = entry->finding;
        QTreeWidgetItem* item =
            addRow(kindItem, {{finding.kind, finding.mesh}},
                   formatCountedName(toDisplayString(meshNames_[finding.mesh]), finding.count));
        setRankColumns(*item, finding);
        if (entry->shells.size() > 1) item->setChildIndicatorPolicy(QTreeWidgetItem::ShowIndicator);
        meshItems_.push_back(item);
    }
    addOverflowRow(kindItem, findings.size());
    constexpr std::size_t kMaxExpandedRowCount = 4;
    kindItem->setExpanded(total.severity != Severity::Note && findings.size() <= kMaxExpandedRowCount);
}

void FindingsTree::addShellRows(QTreeWidgetItem* meshItem) {
    if (meshItem->childCount() > 0) return;
    const FindingScope scope = rows_.at(meshItem).scope;
    for (const auto& [finding, shells] : *workspace_.diagnostics.getFindings()) {
        if (!scope.matches(finding)) continue;
        for (const ShellFinding& shell :
             std::span(shells).first(std::min(shells.size(), kMaxChildRowCount))) {
            addRow(meshItem, {{scope.kind, scope.mesh, shell.shell}},
                   formatCountedName(formatShellName(shell.shell), shell.finding.count));
        }
        addOverflowRow(meshItem, shells.size());
    }
}

void FindingsTree::addIgnoredRows() {
    const std::vector<FindingScope>& scopes = workspace_.diagnostics.getIgnoredScopes();
    if (scopes.empty()) return;
    auto* groupItem = new QTreeWidgetItem(this, {formatCountedName(tr("Ignored"), scopes.size())});
    groupItem->setFlags(Qt::ItemIsEnabled);
    for (const FindingScope& scope : scopes) {
        QStringList parts{scope.kind ? QString(getEnumName(*scope.kind)) : tr("All findings")};
        if (scope.mesh) parts << toDisplayString(meshNames_[*scope.mesh]);
        if (scope.shell) parts << formatShellName(*scope.shell);
        addRow(groupItem, {scope, true}, parts.join(", "));
    }
    groupItem->setExpanded(true);
}

std::optional<FindingsTree::Row> FindingsTree::getSelectedRow() const {
    const auto entry = rows_.find(selectedItems().value(0));
    return entry == rows_.end() ? std::nullopt : std::optional(entry->second);
}

void FindingsTree::selectAdjacentFinding(int direction) {
    if (meshItems_.empty()) return;
    const std::optional<Row> row = getSelectedRow();
    const auto isSelectedFinding = [&](const QTreeWidgetItem* item) {
        const FindingScope& scope = rows_.at(item).scope;
        return row && scope.kind == row->scope.kind && (!row->scope.mesh || scope.mesh == row->scope.mesh);
    };
    const std::ptrdiff_t itemCount = std::ssize(meshItems_);
    const std::ptrdiff_t index = std::ranges::find_if(meshItems_, isSelectedFinding) - meshItems_.begin();
    // Without a selection, `index` wraps to the first item. The row of a kind precedes its first item.
    const int step = direction > 0 && (index == itemCount || !row->scope.mesh) ? 0 : direction;
    QTreeWidgetItem* item = meshItems_[(index + step + itemCount) % itemCount];
    clearSelection();
    setCurrentItem(item, 0, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    scrollToItem(item);
}

}  // namespace normalscope
