#include <qcustomplot.h>

#include "code/source_text.hpp"
#include "presenter/typesetting.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {
namespace {

// In ems.
constexpr double padding = 0.4;
constexpr double paragraph_gap = 0.6;
constexpr double title_height = 1.6;
constexpr double pane_gap = 1;

double gutter_of(const std::vector<CodeLine>& lines, int pixels) {
  std::uint32_t last = 0;
  for (const CodeLine& line : lines) last = std::max(last, line.source.number);
  return pixels * (last == 0 ? padding : 1.3 + (0.6 * static_cast<double>(QString::number(last).size())));
}

SetText set_line(const std::vector<CodeLine>& lines, std::size_t index, double width, int pixels) {
  return set_code(lines[index].text, width - gutter_of(lines, pixels) - (padding * pixels), pixels);
}

double gap_above(const std::vector<CodeLine>& lines, std::size_t index, int pixels) {
  const bool follows =
      index == 0 || lines[index].source.number == 0 || lines[index].source.number == lines[index - 1].source.number + 1;
  return follows ? 0 : paragraph_gap * pixels;
}

bool wraps(const std::vector<CodeLine>& lines, double width, int pixels) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (set_line(lines, i, width, pixels).layout->lineCount() > 1) return true;
  }
  return false;
}

std::vector<CodeLine> lines_of(const lesson::Listing& listing, const Theme& theme) {
  static const QRegularExpression opcode(R"(^(?:@\S+\s+)?([\w.]+))");
  std::vector<CodeLine> lines;
  for (const std::string& line : listing.lines) {
    CodeText text{qs(line).simplified(), line.starts_with("//") ? theme.muted : theme.text};
    if (const auto match = opcode.match(text.text); match.hasMatch())
      text.inks.push_back({match.capturedStart(1), match.capturedLength(1), theme.accent});
    lines.push_back({{}, std::move(text)});
  }
  return lines;
}

double pane_width(std::size_t panes, double width, int pixels) {
  return ((width + (pane_gap * pixels)) / static_cast<double>(panes)) - (pane_gap * pixels);
}

}  // namespace

std::vector<CodeLine> code_lines(const std::vector<lesson::ShownLine>& lines, const Bundle& bundle,
                                 const Theme& theme) {
  std::map<std::string, SourceText> sources;
  for (const TextFile& file : bundle.sources) sources.emplace(file.path, file.text);
  std::vector<CodeLine> coloured;
  for (const lesson::ShownLine& line : lines) {
    const SourceText& source = sources[line.file];
    const int index = static_cast<int>(line.number) - 1;
    if (index < source.line_count()) coloured.push_back({line, source.coloured(index, theme)});
  }
  return coloured;
}

double Canvas::height_of(const std::vector<CodeLine>& lines, double width, int pixels) {
  double height = lines.empty() ? 0 : 2 * padding * pixels;
  for (std::size_t i = 0; i < lines.size(); ++i)
    height += gap_above(lines, i, pixels) + set_line(lines, i, width, pixels).height;
  return height;
}

double Canvas::height_of(const std::vector<lesson::Listing>& listings, double width, int pixels) {
  double height = 0;
  for (const lesson::Listing& listing : listings) {
    const double each = height_of(lines_of(listing, light_theme()), pane_width(listings.size(), width, pixels), pixels);
    height = std::max(height, each + (title_height * pixels));
  }
  return height;
}

// A broken line is worth avoiding, but not at the price of much smaller type.
int Canvas::fitting_size(const std::vector<CodeLine>& lines, const QSizeF& room, int pixels) {
  const int wrap_from = qRound(0.75 * pixels);
  while (pixels > least_pixels && (height_of(lines, room.width(), pixels) > room.height() + 0.01 ||
                                   (pixels > wrap_from && wraps(lines, room.width(), pixels))))
    --pixels;
  return pixels;
}

std::vector<QRectF> Canvas::code(const std::vector<CodeLine>& lines, const QRectF& box, int pixels) {
  const int size = fitting_size(lines, box.size(), pixels);
  note_fit(static_cast<double>(size) / pixels);
  return code_at(lines, box, size);
}

std::vector<QRectF> Canvas::code_at(const std::vector<CodeLine>& lines, const QRectF& box, int pixels) {
  std::vector<QRectF> places;
  if (lines.empty()) return places;
  panel({box.topLeft(), QSizeF(box.width(), std::min(box.height(), height_of(lines, box.width(), pixels)))},
        theme_->panel);
  const double gutter = gutter_of(lines, pixels);
  double y = box.top() + (padding * pixels);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const SetText set = set_line(lines, i, box.width(), pixels);
    const QRectF place(box.left(), y + gap_above(lines, i, pixels), box.width(), set.height);
    if (place.bottom() > box.bottom()) break;
    if (lines[i].source.marked) painter_->fillRect(place, theme_->highlight);
    if (const std::uint32_t number = lines[i].source.number; number > 0) {
      painter_->setPen(theme_->tint(theme_->muted, 0.7));
      set_code({QString::number(number)}, gutter, pixels)
          .layout->draw(painter_, place.topLeft() + QPointF(0.5 * pixels, 0));
    }
    painter_->setPen(lines[i].text.colour);
    set.layout->draw(painter_, place.topLeft() + QPointF(gutter, 0));
    places.push_back(place.adjusted(gutter, 0, 0, 0));
    y = place.bottom();
  }
  if (places.size() < lines.size()) note_fit(0);
  return places;
}

void Canvas::listings(const std::vector<lesson::Listing>& listings, const QRectF& box, int pixels) {
  if (listings.empty()) return;
  const double title = title_height * pixels;
  QRectF pane(box.left(), box.top() + title, pane_width(listings.size(), box.width(), pixels), box.height() - title);
  int size = pixels;
  for (const lesson::Listing& listing : listings)
    size = std::min(size, fitting_size(lines_of(listing, *theme_), pane.size(), pixels));
  note_fit(static_cast<double>(size) / pixels);
  for (const lesson::Listing& listing : listings) {
    text(plain(listing.title), {pane.left(), box.top(), pane.width(), title},
         {qRound(0.9 * pixels), theme_->muted, QFont::DemiBold});
    code_at(lines_of(listing, *theme_), pane, size);
    pane.translate(pane.width() + (pane_gap * pixels), 0);
  }
}

}  // namespace warpmeter::gui
