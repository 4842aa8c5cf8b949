#include "code/source_area.hpp"

#include <QPainter>

#include "code/gutter.hpp"
#include "code/row_words.hpp"
#include "style/theme.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {

void SourceArea::show_file(std::uint32_t file, const std::string& text, SourceText::Syntax syntax) {
  const bool same_file = std::exchange(file_, file) == file;
  if (same_file && text == text_.text()) return;
  text_ = SourceText(text, syntax);
  rows_changed(same_file ? top_row() : 0, same_file ? selection() : std::nullopt, text_.longest_line());
}

void SourceArea::show_counts(std::vector<SourceCounts> counts) {
  counts_ = std::move(counts);
  std::erase_if(counts_, [](const SourceCounts& each) { return each.lines.empty(); });
  viewport()->update();
}

int SourceArea::counts_width() const {
  constexpr int shared_margin = 10;
  return counts_.empty() ? 0 : Gutter(counts_.front().profile, {}, false, 0).figures_width() - shared_margin;
}

const SourceCounts* SourceArea::counts_of(int row) const {
  const auto found =
      std::ranges::find_if(counts_, [&](const SourceCounts& each) { return each.lines.contains(source_of(row)); });
  return found == counts_.end() ? nullptr : &*found;
}

QRect SourceArea::text_box(int row) const {
  const auto digits = std::max<qsizetype>(2, QString::number(row_count()).size());
  return row_rect(row).adjusted(counts_width() + 26 + qRound(static_cast<double>(digits) * code_character_width()), 0,
                                0, 0);
}

QString SourceArea::tip_at(QPoint position) const {
  const auto row = row_at(position);
  if (!row) return {};
  if (const SourceCounts* counts = counts_of(*row); counts != nullptr && position.x() < counts_width()) {
    return qs("This line's instructions together, in the variant of this colour.\n" +
              activity_tip({counts->lines.at(source_of(*row))}, counts->profile));
  }
  const QString text = text_.coloured(*row).text;
  return static_cast<double>(text.size()) * code_character_width() > text_box(*row).width() ? text.trimmed()
                                                                                            : QString();
}

void SourceArea::paint_rows(QPainter& painter, int first, int end) const {
  for (int row = first; row < end; ++row) {
    if (const SourceCounts* counts = counts_of(row)) {
      Gutter(counts->profile, counts->colour, false, 0)
          .paint_activity(painter, row_rect(row), {counts->lines.at(source_of(row))});
    }
    const QRect box = text_box(row);
    painter.setFont(code_font(11));
    painter.setPen(current_theme().muted);
    painter.drawText(QRect(0, box.top(), box.left() - 12, box.height()), Qt::AlignRight | Qt::AlignVCenter,
                     QString::number(row + 1));
    text_.coloured(row).paint(painter, box, first_column());
  }
}

}  // namespace warpmeter::gui
