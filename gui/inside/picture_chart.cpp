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

/// One text for each side, on as many lines as the longest needs.
class SideText {
 public:
  SideText(const std::vector<sheets::Picture>& pictures, std::string sheets::Picture::* text, const QFont& font,
           double width)
      : text_(text), font_(font), width_(width) {
    for (const sheets::Picture& picture : pictures) lines_ = std::max(lines_, lines_of(picture).size());
  }

  /// Takes its height from the top of the box.
  void draw(QPainter& painter, const sheets::Picture& picture, const QColor& colour, QRectF& box) const {
    const double pitch = QFontMetricsF(font_).lineSpacing();
    painter.setPen(colour);
    draw_lines(painter, lines_of(picture), font_, {box.topLeft(), QSizeF(width_, pitch)});
    box.adjust(0, (pitch * static_cast<double>(lines_)) + 3, 0, 0);
  }

 private:
  [[nodiscard]] QStringList lines_of(const sheets::Picture& picture) const {
    return wrapped(printable_line(qs(picture.*text_)), font_, width_, 2).split('\n');
  }

  std::string sheets::Picture::* text_;
  QFont font_;
  double width_;
  qsizetype lines_ = 1;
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
  constexpr double narrow = 400;
  painter.setRenderHint(QPainter::Antialiasing);
  const double side_width = pictures_.size() == 1 ? std::min(width(), 760) : (width() - gap) / 2;
  const QFont key_font = ui_font(side_width < narrow ? 11 : 12);
  const QString key = wrapped(qs(sheets::picture_key(choice_.kind)), key_font, width(), 2);
  const double key_height = line + (static_cast<double>(key.count('\n')) * QFontMetricsF(key_font).lineSpacing());
  QRectF side(0, 2, side_width, height() - 2 - key_height);
  const SideText verdict(pictures_, &sheets::Picture::verdict, ui_font(side_width < narrow ? 11 : 14), side_width);
  const SideText subject(pictures_, &sheets::Picture::subject, ui_font(11), side_width);
  for (const sheets::Picture& picture : pictures_) {
    const QColor colour = theme().variant(picture.variant->ordinal);
    painter.fillRect(QRectF(side.left(), side.top() + 4, 11, 11), colour);
    PicturePainter(painter, theme(), {}, {})
        .say(qs((picture.wrong ? "Output differs: " : "") + picture.variant->name),
             {side.left() + 17, side.top(), side.width() - 17, line}, ui_font(13, QFont::DemiBold), theme().text);
    if (std::holds_alternative<std::monostate>(picture.content)) {
      painter.setFont(ui_font());
      painter.setPen(theme().muted);
      painter.drawText(side, Qt::AlignCenter,
                       wrapped(printable_text(qs(picture.verdict)), ui_font(), 0.8 * side.width(), 5));
    } else {
      QRectF rest = side.adjusted(0, line + 1, -1, -4);
      verdict.draw(painter, picture, theme().text, rest);
      subject.draw(painter, picture, theme().muted, rest);
      std::visit(PicturePainter(painter, theme(), colour, rest.adjusted(0, 6, 0, 0)), picture.content);
    }
    side.translate(side_width + gap, 0);
  }
  painter.setFont(key_font);
  painter.setPen(theme().muted);
  painter.drawText(QRectF(0, height() - key_height, width(), key_height), Qt::AlignVCenter, key);
}

Subject picture_subject(const QString& name, const std::function<sheets::PictureChoice()>& choice) {
  return {name, [choice] { return std::make_unique<PictureChart>(choice()); }};
}

}  // namespace warpmeter::gui
