#include "inside/picture_chart.hpp"

#include "inside/picture_painter.hpp"
#include "style/glossary.hpp"
#include "style/text.hpp"

namespace warpmeter::gui {
namespace {

/// One item for a whole picture, which can have thousands of boxes.
class Drawing final : public QCPAbstractItem {
 public:
  Drawing(QCustomPlot* plot, std::function<void(QPainter&)> paint) : QCPAbstractItem(plot), paint_(std::move(paint)) {
    setClipAxisRect(nullptr);
    setClipToAxisRect(false);
    setLayer("overlay");
  }

  double selectTest(const QPointF& /*position*/, bool /*only_selectable*/, QVariant* /*details*/) const override {
    return -1;
  }

 protected:
  void draw(QCPPainter* painter) override { paint_(*painter); }

 private:
  std::function<void(QPainter&)> paint_;
};

}  // namespace

void PictureChart::populate() {
  pictures_ = state().result ? sheets::pictures_of(*state().result, state().comparison(), choice_)
                             : std::vector<sheets::Picture>{};
  if (pictures_.empty()) {
    show_message("The pictures appear here after a run.");
    return;
  }
  axisRect()->setVisible(false);
  new Drawing(this, [this](QPainter& painter) { paint_sides(painter); });
}

QString PictureChart::tip_at(QPoint /*position*/) const {
  const std::array<QStringList, 5> terms{QStringList{"Warp", "Sector", "Cache line"},
                                         {"Bank", "Bank conflict"},
                                         {"Warp", "Divergence"},
                                         {"SM", "Wave", "Tail"},
                                         {"SM", "Occupancy"}};
  return glossary(terms.at(static_cast<std::size_t>(choice_.kind)));
}

void PictureChart::paint_sides(QPainter& painter) const {
  constexpr double gap = 36;
  constexpr double line = 19;
  painter.setRenderHint(QPainter::Antialiasing);
  const double side_width = pictures_.size() == 1 ? std::min(width(), 760) : (width() - gap) / 2;
  QRectF side(0, 2, side_width, height() - 2 - line);
  for (const sheets::Picture& picture : pictures_) {
    const QColor colour = theme().variant(picture.variant->ordinal);
    PicturePainter drawn(painter, theme(), colour, side.adjusted(0, (3 * line) + 6, -1, -4));
    painter.fillRect(QRectF(side.left(), side.top() + 4, 11, 11), colour);
    drawn.say(qs(picture.variant->name), {side.left() + 17, side.top(), side.width() - 17, line},
              ui_font(13, QFont::DemiBold), theme().text);
    if (std::holds_alternative<std::monostate>(picture.content)) {
      painter.setFont(ui_font());
      painter.setPen(theme().muted);
      painter.drawText(side, Qt::AlignCenter,
                       wrapped(printable_text(qs(picture.verdict)), ui_font(), 0.8 * side.width(), 5));
    } else {
      drawn.say(qs(picture.verdict), {side.left(), side.top() + line, side.width(), line}, ui_font(14), theme().text);
      drawn.say(qs(picture.subject), {side.left(), side.top() + (2 * line), side.width(), line}, ui_font(11),
                theme().muted);
      std::visit(drawn, picture.content);
    }
    side.translate(side_width + gap, 0);
  }
  PicturePainter(painter, theme(), {}, {})
      .say(qs(sheets::picture_key(choice_.kind)), QRectF(0, height() - line, width(), line), ui_font(12),
           theme().muted);
}

Subject picture_subject(const QString& name, const std::function<sheets::PictureChoice()>& choice) {
  return {name, [choice] { return std::make_unique<PictureChart>(choice()); }};
}

}  // namespace warpmeter::gui
