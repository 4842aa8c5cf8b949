#include "sheet/sheet_view.hpp"

#include <QAbstractButton>
#include <QPainter>
#include <QScopedValueRollback>
#include <numeric>

#include "sheet/sheet_painting.hpp"
#include "style/theme.hpp"

namespace warpmeter::gui {
namespace {

std::vector<int> wanted_widths(const Sheet& sheet) {
  std::vector<int> widths;
  for (std::size_t i = 0; i < sheet.columns.size(); ++i) {
    int width = cell_width(sheet.columns[i].head, true);
    for (const auto& row : sheet.rows) width = std::max(width, cell_width(row[i], false));
    widths.push_back(width);
  }
  // Under row heads the columns are of one kind, and their bars compare only at one width.
  if (!sheet.row_heads.empty() && !widths.empty()) widths.assign(widths.size(), std::ranges::max(widths));
  return widths;
}

/// The widest that a column may be for all to fit. Only wide columns give way, and only so far.
int widest_fitting(const std::vector<int>& widths, int room) {
  constexpr int narrowest_cut = 168;
  const auto total_at = [&](int cap) {
    return std::accumulate(widths.begin(), widths.end(), 0,
                           [&](int sum, int each) { return sum + std::min(each, cap); });
  };
  int cap = std::max(room, narrowest_cut);
  while (cap > narrowest_cut && total_at(cap) > room) --cap;
  return cap;
}

}  // namespace

SheetView::SheetView(QWidget* parent) : QTableView(parent), model_(new SheetModel(this)) {
  setHorizontalHeader(new SheetHeader(model_, Qt::Horizontal));
  setVerticalHeader(new SheetHeader(model_, Qt::Vertical));
  setModel(model_);
  setItemDelegate(new SheetDelegate(model_, this));
  verticalHeader()->setDefaultSectionSize(sheet_row_height);
  for (QHeaderView* header : {horizontalHeader(), verticalHeader()}) header->setSectionResizeMode(QHeaderView::Fixed);
  horizontalHeader()->setMinimumSectionSize(1);
  setFrameShape(NoFrame);
  setShowGrid(false);
  setCornerButtonEnabled(false);
  // The corner is a button that the style always draws. Masked out, it leaves the background.
  if (auto* corner = findChild<QAbstractButton*>()) corner->setMask(QRect(-1, -1, 1, 1));
  setTabKeyNavigation(false);
  setSelectionBehavior(SelectRows);
  setSelectionMode(SingleSelection);
  setHorizontalScrollMode(ScrollPerPixel);
  setVerticalScrollMode(ScrollPerPixel);
}

void SheetView::set_sheet(Sheet sheet, const QString& message) {
  const QScopedValueRollback busy(updating_, true);
  if (sheet.rows.empty()) sheet = {};
  message_ = sheet.rows.empty() ? message : QString();
  setAccessibleDescription(message_);
  horizontalHeader()->setVisible(!sheet.rows.empty());
  verticalHeader()->setVisible(!sheet.row_heads.empty());
  wanted_widths_ = wanted_widths(sheet);
  model_->set_sheet(std::move(sheet));
  updateGeometries();
  fit_columns();
  viewport()->update();
}

void SheetView::select_quietly(int row) {
  const QScopedValueRollback busy(updating_, true);
  if (currentIndex().row() != row || !selectionModel()->isRowSelected(row)) setCurrentIndex(model_->index(row, 0));
}

void SheetView::fit_columns() {
  const int columns = model_->columnCount();
  if (columns == 0 || columns != std::ssize(wanted_widths_)) return;
  std::vector<int> widths = wanted_widths_;
  const int cap = widest_fitting(widths, viewport()->width());
  for (int& width : widths) width = std::min(width, cap);
  const int spare = std::max(0, viewport()->width() - std::accumulate(widths.begin(), widths.end(), 0));
  const int share = std::min(spare / columns, verticalHeader()->isHidden() ? 40 : 160);
  widths.back() += model_->alignment(columns - 1).testFlag(Qt::AlignLeft) ? spare - (share * columns) : 0;
  for (int i = 0; i < columns; ++i) setColumnWidth(i, widths[static_cast<std::size_t>(i)] + share);
}

void SheetView::resizeEvent(QResizeEvent* event) {
  fit_columns();
  QTableView::resizeEvent(event);
}

void SheetView::paintEvent(QPaintEvent* event) {
  if (message_.isEmpty()) {
    QTableView::paintEvent(event);
    return;
  }
  QPainter painter(viewport());
  painter.setPen(current_theme().muted);
  const int margin = std::max(16, (viewport()->width() - 620) / 2);
  painter.drawText(viewport()->rect().adjusted(margin, 0, -margin, 0), Qt::AlignCenter | Qt::TextWordWrap, message_);
}

}  // namespace warpmeter::gui
