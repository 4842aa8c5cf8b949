#pragma once

#include <QColor>
#include <map>

#include "code/line_area.hpp"
#include "code/source_text.hpp"
#include "sheets/code_profile.hpp"

namespace warpmeter::gui {

/// What one variant executed on each line of the source.
struct SourceCounts {
  std::map<SourceLine, Executions> lines;
  sheets::CodeProfile profile;  ///< Of those sums, for their heat.
  QColor colour;
};

/// One source file, with line numbers.
class SourceArea : public LineArea {
  Q_OBJECT

 public:
  /// `file` is its index in Bundle::sources. A new text of the same file keeps the scroll.
  void show_file(std::uint32_t file, const std::string& text, SourceText::Syntax syntax);
  /// A line shows the counts of the first of these that ran it.
  void show_counts(std::vector<SourceCounts> counts);

  [[nodiscard]] int row_count() const override { return text_.line_count(); }
  [[nodiscard]] QString row_text(int row) const override { return text_.line(row); }
  [[nodiscard]] bool is_linked(int row) const override { return source_of(row) == link(); }
  [[nodiscard]] QString tip_at(QPoint position) const override;

 signals:
  void edit_wanted(warpmeter::SourceLine line);

 protected:
  void paint_rows(QPainter& painter, int first, int end) const override;
  [[nodiscard]] SourceLine source_of(int row) const override { return {file_, static_cast<std::uint32_t>(row + 1)}; }
  [[nodiscard]] QString copied_text(int row) const override { return text_.line(row) + '\n'; }
  void activate(int row) override { emit edit_wanted(source_of(row)); }

 private:
  [[nodiscard]] QRect text_box(int row) const;
  [[nodiscard]] int counts_width() const;
  /// Null where the row never ran.
  [[nodiscard]] const SourceCounts* counts_of(int row) const;

  std::uint32_t file_ = 0;
  SourceText text_;
  std::vector<SourceCounts> counts_;
};

}  // namespace warpmeter::gui
