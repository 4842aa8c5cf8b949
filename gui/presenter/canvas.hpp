#pragma once

#include <QRectF>

#include "code/code_text.hpp"
#include "lesson/page.hpp"
#include "style/theme.hpp"
#include "view/view_state.hpp"

class QCPPainter;

namespace warpmeter::gui {

class Chart;

struct Type {
  int pixels = 0;
  QColor colour;
  QFont::Weight weight = QFont::Normal;
};

struct CodeLine {
  lesson::ShownLine source;  ///< A line of a listing has number 0.
  CodeText text;
};

/// The lines in the colours of `theme`. One that its file no longer has is left out.
std::vector<CodeLine> code_lines(const std::vector<lesson::ShownLine>& lines, const Bundle& bundle, const Theme& theme);

inline lesson::Prose plain(std::string text) { return {{lesson::Style::plain, std::move(text)}}; }

/// Draws the parts of slides and handouts. Type shrinks until it fits its box.
class Canvas {
 public:
  Canvas(QCPPainter& painter, const Theme& theme) : painter_(&painter), theme_(&theme) {}

  [[nodiscard]] const Theme& theme() const { return *theme_; }
  /// The least share of its wanted size at which any text was set; 0 if some had to be cut off.
  [[nodiscard]] double tightest_fit() const { return tightest_; }

  [[nodiscard]] static double height_of(const lesson::Prose& prose, double width, const Type& type);
  [[nodiscard]] static double height_of(const std::vector<CodeLine>& lines, double width, int pixels);
  [[nodiscard]] static double height_of(const std::vector<lesson::Listing>& listings, double width, int pixels);

  /// Returns the height that it took.
  double text(const lesson::Prose& prose, const QRectF& box, Type type, Qt::Alignment alignment = Qt::AlignLeft);
  /// Returns where each line went.
  std::vector<QRectF> code(const std::vector<CodeLine>& lines, const QRectF& box, int pixels);
  /// Side by side.
  void listings(const std::vector<lesson::Listing>& listings, const QRectF& box, int pixels);
  /// One of the window's charts, enlarged by up to `zoom`.
  void chart(const ViewState& state, lesson::ChartKind kind, const QRectF& box, double zoom);
  void picture(const ViewState& state, const sheets::PictureChoice& choice, const QRectF& box, double zoom);
  void panel(const QRectF& box, const QColor& fill, const QColor& edge = Qt::transparent, double edge_width = 1);

 private:
  [[nodiscard]] static int fitting_size(const std::vector<CodeLine>& lines, const QSizeF& room, int pixels);
  std::vector<QRectF> code_at(const std::vector<CodeLine>& lines, const QRectF& box, int pixels);
  void draw(Chart& chart, const ViewState& state, const QRectF& box, double zoom);
  void note_fit(double share) { tightest_ = std::min(tightest_, share); }

  QCPPainter* painter_;
  const Theme* theme_;
  double tightest_ = 1;
};

}  // namespace warpmeter::gui
