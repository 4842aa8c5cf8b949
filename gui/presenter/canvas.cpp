#include "presenter/canvas.hpp"

#include "comparison/comparison_chart.hpp"
#include "comparison/waterfall_chart.hpp"
#include "inside/picture_chart.hpp"
#include "outputs/distance_chart.hpp"
#include "presenter/typesetting.hpp"
#include "sweep/sweep_chart.hpp"

namespace warpmeter::gui {
namespace {

std::unique_ptr<Chart> chart_of(lesson::ChartKind kind, sheets::WaterfallSheet sheet) {
  using enum lesson::ChartKind;
  switch (kind) {
    case all: return std::make_unique<ComparisonChart>();
    case time: return std::make_unique<ComparisonChart>(sheets::PanelOptions{}, 0);
    case instructions: return std::make_unique<ComparisonChart>(sheets::PanelOptions{}, 1);
    case throughput: return std::make_unique<ComparisonChart>(sheets::PanelOptions{}, 2);
    case outputs: return std::make_unique<DistanceChart>();
    case waterfall: return std::make_unique<WaterfallChart>(std::move(sheet));
    case sweep: return std::make_unique<SweepChart>();
    default: return std::make_unique<SweepChart>(SweepOptions{.measure = sheets::Measure::throughput});
  }
}

}  // namespace

double Canvas::height_of(const lesson::Prose& prose, double width, const Type& type) {
  return set_prose(prose, width, type).height;
}

double Canvas::text(const lesson::Prose& prose, const QRectF& box, Type type, Qt::Alignment alignment) {
  const double wanted = type.pixels;
  while (type.pixels > least_pixels && height_of(prose, box.width(), type) > box.height()) --type.pixels;
  const SetText set = set_prose(prose, box.width(), type, alignment);
  note_fit(set.height > box.height() ? 0 : type.pixels / wanted);
  const double spare = alignment.testFlag(Qt::AlignVCenter) ? std::max(0.0, box.height() - set.height) / 2 : 0;
  painter_->setPen(type.colour);
  for (int i = 0; i < set.layout->lineCount(); ++i) {
    const QTextLine line = set.layout->lineAt(i);
    if (line.y() + line.height() <= box.height()) line.draw(painter_, box.topLeft() + QPointF(0, spare));
  }
  return std::min(set.height, box.height());
}

void Canvas::chart(const ViewState& state, lesson::ChartKind kind, const QRectF& box, double zoom) {
  // A live run at one block size may have ended the sweep.
  if (kind >= lesson::ChartKind::sweep && (!state.result || state.result->axes.empty())) kind = lesson::ChartKind::all;
  sheets::WaterfallSheet sheet;
  if (kind == lesson::ChartKind::waterfall) sheet = WaterfallChart::sheet_of(state);
  const std::size_t bars = sheet.bars.size();
  if (kind == lesson::ChartKind::waterfall && bars == 0) kind = lesson::ChartKind::time;
  const int least =
      bars > 0 ? WaterfallChart::least_height(bars) : ComparisonChart::least_height(state.comparison().rows.size());
  double fitting = std::min(zoom, box.height() / least);
  note_fit(std::max(0.0, fitting / zoom));
  if (fitting <= 0) return;
  QRectF place = box;
  // A waterfall of few bars is enlarged a little further, and stands in the middle of what is left.
  if (const int roomy = WaterfallChart::roomy_height(bars); bars > 0 && roomy * fitting < box.height()) {
    fitting = std::clamp(0.9 * box.height() / roomy, fitting, 1.2 * fitting);
    place.setTop(box.center().y() - (roomy * fitting / 2));
  }
  draw(*chart_of(kind, std::move(sheet)), state, place, fitting);
}

void Canvas::picture(const ViewState& state, const sheets::PictureChoice& choice, const QRectF& box, double zoom) {
  PictureChart chart(choice);
  draw(chart, state, box, zoom);
}

void Canvas::draw(Chart& chart, const ViewState& state, const QRectF& box, double zoom) {
  chart.resize(qFloor(box.width() / zoom), qFloor(box.height() / zoom));
  chart.present(state, *theme_);
  const QCPPainter::PainterModes modes = painter_->modes();
  painter_->save();
  painter_->translate(box.topLeft());
  painter_->scale(zoom, zoom);
  painter_->setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
  chart.toPainter(painter_, chart.width(), chart.height());
  painter_->restore();
  painter_->setModes(modes);
}

void Canvas::panel(const QRectF& box, const QColor& fill, const QColor& edge, double edge_width) {
  painter_->setRenderHint(QPainter::Antialiasing);
  painter_->setPen(edge.alpha() == 0 ? QPen(Qt::NoPen) : QPen(edge, edge_width));
  painter_->setBrush(fill);
  const double radius = std::min(8.0, std::min(box.width(), box.height()) / 5);
  painter_->drawRoundedRect(box, radius, radius);
}

}  // namespace warpmeter::gui
