// What all pictures share, and those of a warp's accesses.
#include "inside/picture_painter.hpp"

#include "style/text.hpp"
#include "style/widgets.hpp"
#include "text/units.hpp"

namespace warpmeter::gui {
namespace {

constexpr double side_label = 52;
constexpr double note_height = 16;

/// A few cache lines lie end to end. More stand upright, side by side.
class CacheLines {
 public:
  CacheLines(const std::vector<std::uint64_t>& numbers, const QRectF& area) : numbers_(&numbers), area_(area) {}

  [[nodiscard]] bool upright() const { return numbers_->size() > 4; }

  [[nodiscard]] QRectF box_of(std::uint64_t address, std::uint64_t bytes) const {
    const auto place =
        static_cast<double>(std::ranges::lower_bound(*numbers_, address / cache_line_bytes) - numbers_->begin());
    const double pitch = area_.width() / static_cast<double>(numbers_->size());
    const double gap = upright() ? std::max(0.2 * pitch, pitch - 36) : (numbers_->size() > 1 ? 10 : 0);
    const QRectF line(area_.left() + (place * pitch) + (gap / 2), area_.top(), pitch - gap, area_.height());
    const double from = static_cast<double>(address % cache_line_bytes) / cache_line_bytes;
    const double share = static_cast<double>(bytes) / cache_line_bytes;
    return upright() ? QRectF(line.left(), line.top() + (from * line.height()), line.width(), share * line.height())
                     : QRectF(line.left() + (from * line.width()), line.top(), share * line.width(), line.height());
  }

 private:
  const std::vector<std::uint64_t>* numbers_;
  QRectF area_;
};

}  // namespace

void PicturePainter::say(const QString& text, const QRectF& box, const QFont& font, const QColor& colour,
                         Qt::Alignment alignment) {
  painter_->setFont(font);
  painter_->setPen(colour);
  painter_->drawText(box, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextDontClip,
                     elided(printable_line(text), font, box.width()));
}

void PicturePainter::note(const QString& text, const QRectF& box, Qt::Alignment alignment) {
  say(text, box, ui_font(11), theme_->muted, alignment);
}

void PicturePainter::fill(const QRectF& box, const QColor& colour, const QColor& edge) {
  painter_->setPen(edge.alpha() == 0 ? QPen(Qt::NoPen) : QPen(edge, 1));
  painter_->setBrush(colour.alpha() == 0 ? QBrush() : QBrush(colour));
  painter_->drawRect(box);
}

void PicturePainter::join(QPointF from, QPointF to) {
  painter_->setPen(QPen(theme_->tint(colour_, 0.55), 1));
  painter_->drawLine(from, to);
}

void PicturePainter::number(const QString& text, const QRectF& cell) {
  const QFont font = ui_font(cell.width() < 17 ? 8 : 10);
  // Threads 0 to 9 are numbered only where the others can be too.
  if (cell.height() >= 10 && std::max(text_width(text, font), text_width("30", font)) <= cell.width())
    say(text, cell.adjusted(-2, 0, 2, 0), font, qGray(colour_.rgb()) < 140 ? Qt::white : Qt::black, Qt::AlignHCenter);
}

std::array<QPointF, warp_lanes> PicturePainter::draw_threads(const LaneAddresses& lanes) {
  constexpr double height = 20;
  note("Thread", {box_.topLeft(), QSizeF(side_label, height)});
  box_.adjust(side_label, 0, 0, 0);
  const double pitch = box_.width() / warp_lanes;
  std::array<QPointF, warp_lanes> starts;
  for (std::size_t lane = 0; lane < warp_lanes; ++lane) {
    const QRectF cell(box_.left() + (static_cast<double>(lane) * pitch) + 0.75, box_.top(), pitch - 1.5, height);
    fill(cell, lanes.at(lane) ? colour_ : Qt::transparent, lanes.at(lane) ? Qt::transparent : theme_->line);
    if (lanes.at(lane)) number(QString::number(lane), cell);
    starts.at(lane) = {cell.center().x(), cell.bottom()};
  }
  box_.adjust(0, height, 0, 0);
  return starts;
}

void PicturePainter::operator()(const sheets::SectorPicture& picture) {
  const std::array<QPointF, warp_lanes> starts = draw_threads(picture.lanes);
  const bool upright = CacheLines(picture.lines, {}).upright();
  const double top = box_.top() + std::min(0.3 * box_.height(), 90.0);
  const QRectF area(box_.left(), top, box_.width(),
                    std::min(box_.bottom() - top - note_height - 2, upright ? 200.0 : 56.0));
  const CacheLines lines(picture.lines, area);
  note("Memory", {area.left() - side_label, area.top(), side_label, std::min(area.height(), 56.0)});
  for (const std::uint64_t sector : picture.sectors)
    fill(lines.box_of(sector * sector_bytes, sector_bytes), theme_->tint(theme_->text, 0.24));
  for (std::size_t lane = 0; lane < warp_lanes; ++lane) {
    if (!picture.lanes.at(lane)) continue;
    const QRectF used = lines.box_of(*picture.lanes.at(lane), picture.bytes);
    join(starts.at(lane), {used.center().x(), area.top()});
    fill(used, colour_, !upright && used.width() > 6 ? theme_->background : Qt::transparent);
  }
  for (const std::uint64_t line : picture.lines) {
    const std::uint64_t start = line * cache_line_bytes;
    for (std::uint64_t at = 0; at < cache_line_bytes; at += sector_bytes)
      fill(lines.box_of(start + at, sector_bytes), Qt::transparent, theme_->tint(theme_->text, 0.6));
    if (!upright)
      note(qs("byte " + grouped(start)),
           {lines.box_of(start, cache_line_bytes).bottomLeft() + QPointF(0, 2), QSizeF(area.width() / 4, note_height)});
  }
  if (!upright) return;
  const QRectF below(area.left(), area.bottom() + 2, area.width(), note_height);
  const QString last = qs("byte " + grouped(picture.lines.back() * cache_line_bytes));
  const QString key = "each column is a cache line";
  note(key, below, Qt::AlignHCenter);
  if (text_width(key, ui_font(11)) + (2 * text_width(last + "  ", ui_font(11))) > below.width()) return;
  note(qs("byte " + grouped(picture.lines.front() * cache_line_bytes)), below);
  note(last, below, Qt::AlignRight);
}

void PicturePainter::operator()(const sheets::BankPicture& picture) {
  const std::array<QPointF, warp_lanes> starts = draw_threads(picture.lanes);
  const double top = box_.top() + std::min(0.22 * box_.height(), 70.0);
  const double pitch = box_.width() / isa::bank_count;
  const double row = std::min(22.0, (box_.bottom() - top - note_height - 2) / picture.served.turns);
  const auto cell_at = [&](std::uint64_t bank, std::uint32_t turn, std::uint64_t banks = 1) {
    const double gap = std::min(1.5, 0.2 * row);
    return QRectF(box_.left() + (static_cast<double>(bank) * pitch) + 0.75, top + (turn * row),
                  (static_cast<double>(banks) * pitch) - 1.5, row - gap);
  };
  for (std::uint32_t turn = 0; turn < picture.served.turns; ++turn) {
    for (std::uint64_t bank = 0; bank < isa::bank_count; ++bank)
      fill(cell_at(bank, turn), theme_->tint(theme_->text, 0.08));
    const bool is_end = turn == 0 || turn + 1 == picture.served.turns;
    // A label is higher than a thin row, and stays within the grid.
    const double height = std::max(row, 13.0);
    const double at = turn == 0 ? top : top + ((turn + 1) * row) - height;
    if (row >= height || is_end)
      note(QString("Turn %1").arg(turn + 1), {box_.left() - side_label, at, side_label, height});
  }
  std::map<std::pair<std::uint64_t, std::uint32_t>, std::vector<std::size_t>> served;
  for (std::size_t lane = 0; lane < warp_lanes; ++lane) {
    if (picture.lanes.at(lane))
      served[{*picture.lanes.at(lane) / isa::bank_width % isa::bank_count, picture.served.turn_of.at(lane)}].push_back(
          lane);
  }
  for (const auto& [place, lanes] : served) {
    const QRectF cell = cell_at(place.first, place.second, std::max<std::uint64_t>(1, picture.bytes / isa::bank_width));
    for (const std::size_t lane : lanes) join(starts.at(lane), {cell.center().x(), top});
    fill(cell, colour_);
    number(lanes.size() == 1 ? QString::number(lanes.front()) : QString("×%1").arg(lanes.size()), cell);
  }
  const double bottom = top + (picture.served.turns * row);
  note("Bank", {box_.left() - side_label, bottom, side_label, note_height});
  for (std::uint64_t bank = 0; bank < isa::bank_count; bank += 4)
    note(QString::number(bank), {cell_at(bank, 0).center().x() - 12, bottom, 24, note_height}, Qt::AlignHCenter);
}

}  // namespace warpmeter::gui
