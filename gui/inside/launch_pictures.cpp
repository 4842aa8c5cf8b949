// The pictures of a warp's path, of a launch's blocks, and of a full SM.
#include <QPainterPath>
#include <bit>

#include "inside/picture_painter.hpp"
#include "style/text.hpp"
#include "style/widgets.hpp"
#include "text/units.hpp"

namespace warpmeter::gui {

void PicturePainter::operator()(const sheets::PathPicture& picture) {
  double place_width = 34;
  for (const sheets::PathRow& step : picture.rows)
    place_width = std::max(place_width, text_width(qs(step.place), ui_font(11)) + 10);
  constexpr double count_width = 24;
  const double row = std::min(28.0, box_.height() / (sheets::PathPicture::page_rows + 1));
  const double pitch = std::min(row, 0.38 * box_.width() / warp_lanes);
  const double left = box_.right() - count_width - (pitch * warp_lanes);
  QRectF line(box_.topLeft(), QSizeF(box_.width(), row));
  note("Line", line);
  note("Threads 0 to 31", {left, line.top(), pitch * warp_lanes, row});
  for (const sheets::PathRow& step : picture.rows) {
    line.translate(0, row);
    note(qs(step.place), {line.topLeft(), QSizeF(place_width, row)});
    say(qs(step.code), {line.left() + place_width, line.top(), left - line.left() - place_width - 8, row},
        code_font(11), theme_->text);
    for (std::size_t lane = 0; lane < warp_lanes; ++lane) {
      const bool works = ((step.lanes >> lane) & 1) != 0;
      fill({left + (static_cast<double>(lane) * pitch), line.top() + (0.14 * row), pitch - 1.5, 0.72 * row},
           works ? colour_ : theme_->tint(theme_->text, 0.08));
    }
    say(QString::number(std::popcount(step.lanes)), line, ui_font(12), theme_->text, Qt::AlignRight);
  }
}

void PicturePainter::operator()(const sheets::BlockPicture& picture) {
  constexpr double label_width = 52;
  constexpr double label_height = 16;
  const Timeline& timeline = *picture.timeline;
  const QRectF all = box_.adjusted(label_width, 0, 0, -label_height - 2);
  const QRectF rows(all.topLeft(), QSizeF(all.width(), 0.74 * all.height()));
  const double row = rows.height() / picture.sm_count;
  const auto x_of = [&](double ns) { return all.left() + (all.width() * ns / picture.axis_ns); };
  // Rows thinner than a pixel would show seams.
  painter_->setRenderHint(QPainter::Antialiasing, false);
  fill({rows.topLeft(), QPointF(x_of(timeline.length_ns), rows.bottom())}, theme_->tint(theme_->text, 0.06));
  for (std::size_t sm = 0; sm < timeline.sms.size(); ++sm) {
    const double top = rows.top() + (static_cast<double>(sm) * row);
    for (std::size_t i = 0; i < timeline.sms[sm].size(); ++i) {
      const BlockRun& run = timeline.sms[sm][i];
      const QColor wave = i % 2 == 0 ? colour_ : colour_.darker(145);
      fill({x_of(run.start_ns), top, std::max(1.0, x_of(run.end_ns) - x_of(run.start_ns)), std::max(row, 1.0)},
           theme_->tint(wave, 0.5 + (0.5 * run.blocks / timeline.blocks_a_run)));
    }
  }
  painter_->setRenderHint(QPainter::Antialiasing);
  note("SM 1", {box_.left(), rows.top(), label_width, label_height});
  note(QString("SM %1").arg(picture.sm_count), {box_.left(), rows.bottom() - label_height, label_width, label_height});
  draw_at_work(picture, {QPointF(all.left(), rows.bottom() + 8), QPointF(x_of(timeline.length_ns), all.bottom())});
  const double below = all.bottom() + 2;
  const double end = std::max(x_of(timeline.length_ns), all.left() + 70);
  note("0", {all.left(), below, 20, label_height});
  note(qs(duration_text(timeline.length_ns)), {end - 60, below, 60, label_height}, Qt::AlignRight);
}

void PicturePainter::draw_at_work(const sheets::BlockPicture& picture, const QRectF& area) {
  const std::vector<double>& blocks = picture.timeline->at_work;
  const double most = std::max(picture.room, std::ranges::max(blocks));
  const double pitch = area.width() / static_cast<double>(blocks.size());
  QPainterPath outline(area.bottomLeft());
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const QPointF corner(area.left() + (static_cast<double>(i) * pitch),
                         area.bottom() - (area.height() * blocks[i] / most));
    outline.lineTo(corner);
    outline.lineTo(corner + QPointF(pitch, 0));
  }
  outline.lineTo(area.bottomRight());
  fill(area, theme_->tint(theme_->text, 0.06));
  painter_->setPen(QPen(colour_, 1));
  painter_->setBrush(theme_->tint(colour_, 0.35));
  painter_->drawPath(outline);
  const double width = area.left() - box_.left();
  note(qs(grouped(static_cast<std::uint64_t>(most))), {box_.left(), area.top(), width, 14});
  if (area.height() > 30) note("blocks", {box_.left(), area.top() + 13, width, 14});
}

void PicturePainter::operator()(const sheets::OccupancyPicture& picture) {
  constexpr double label_height = 19;
  const double row = std::min(72.0, box_.height() / static_cast<double>(picture.shares.size()));
  double top = box_.top();
  for (const sheets::Share& share : picture.shares) {
    // The block that does not fit sticks out to the right.
    const QRectF whole(box_.left(), top + label_height, 0.86 * box_.width(), std::max(6.0, 0.86 * row - label_height));
    const QRectF label(whole.left(), top, whole.width(), label_height);
    const char* const lack = label.width() < 340 ? ": no room" : ": no room for another";
    say(qs(share.label + (share.runs_out ? lack : "")), label,
        ui_font(12, share.runs_out ? QFont::Bold : QFont::Normal), theme_->text);
    note(qs(share.amount), label, Qt::AlignRight);
    fill(whole, theme_->tint(theme_->text, 0.08));
    const double piece = share.of_a_block * whole.width();
    QRectF block(whole.topLeft(), QSizeF(piece - std::min(2.0, 0.25 * piece), whole.height()));
    for (std::uint64_t i = 0; i < std::min<std::uint64_t>(picture.blocks, 64); ++i, block.translate(piece, 0))
      fill(block, theme_->tint(colour_, share.runs_out ? 1 : 0.5));
    top += row;
    if (!share.runs_out) continue;
    block.setRight(std::min(block.right(), box_.right() - 1));
    painter_->setPen(QPen(theme_->text, 1, Qt::DashLine));
    painter_->setBrush(Qt::NoBrush);
    painter_->drawRect(block);
  }
}

}  // namespace warpmeter::gui
