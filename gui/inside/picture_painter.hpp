#pragma once

#include <QPainter>

#include "sheets/pictures.hpp"
#include "style/theme.hpp"

namespace warpmeter::gui {

/// Draws one side of a picture into a box, in its variant's colour.
class PicturePainter {
 public:
  PicturePainter(QPainter& painter, const Theme& theme, const QColor& colour, const QRectF& box)
      : painter_(&painter), theme_(&theme), colour_(colour), box_(box) {}

  void operator()(std::monostate /*nothing*/) {}
  void operator()(const sheets::SectorPicture& picture);
  void operator()(const sheets::BankPicture& picture);
  void operator()(const sheets::PathPicture& picture);
  void operator()(const sheets::BlockPicture& picture);
  void operator()(const sheets::OccupancyPicture& picture);

  /// On one line, which is elided to the box's width.
  void say(const QString& text, const QRectF& box, const QFont& font, const QColor& colour,
           Qt::Alignment alignment = Qt::AlignLeft);

 private:
  void note(const QString& text, const QRectF& box, Qt::Alignment alignment = Qt::AlignLeft);
  void fill(const QRectF& box, const QColor& colour, const QColor& edge = Qt::transparent);
  void join(QPointF from, QPointF to);
  /// In a cell of that colour, if it fits.
  void number(const QString& text, const QRectF& cell);
  /// Takes the row of threads from the top of the box. Returns where each one's line starts.
  std::array<QPointF, warp_lanes> draw_threads(const LaneAddresses& lanes);
  void draw_at_work(const sheets::BlockPicture& picture, const QRectF& area);

  QPainter* painter_;
  const Theme* theme_;
  QColor colour_;
  QRectF box_;
};

}  // namespace warpmeter::gui
