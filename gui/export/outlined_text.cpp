#include "export/outlined_text.hpp"

#include <QPaintEngine>
#include <QPainterPath>

namespace warpmeter::gui {
namespace {

class OutliningEngine final : public QPaintEngine {
 public:
  explicit OutliningEngine(QPaintDevice& target) : QPaintEngine(AllFeatures), target_(&target) {}

  bool begin(QPaintDevice* /*device*/) override { return out_.begin(target_); }
  bool end() override { return out_.end(); }
  [[nodiscard]] Type type() const override { return User; }

  void updateState(const QPaintEngineState& changed) override {
    out_.setPen(changed.pen());
    out_.setBrush(changed.brush());
    out_.setTransform(changed.transform());
    out_.setOpacity(changed.opacity());
  }

  void drawPath(const QPainterPath& path) override { out_.drawPath(path); }
  void drawPixmap(const QRectF& to, const QPixmap& pixmap, const QRectF& from) override {
    out_.drawPixmap(to, pixmap, from);
  }

  void drawPolygon(const QPointF* points, int count, PolygonDrawMode mode) override {
    if (mode == PolylineMode) {
      out_.drawPolyline(points, count);
    } else {
      out_.drawPolygon(points, count, mode == WindingMode ? Qt::WindingFill : Qt::OddEvenFill);
    }
  }

  void drawTextItem(const QPointF& at, const QTextItem& item) override {
    out_.save();
    out_.setPen(QColor(Qt::transparent));
    out_.drawTextItem(at, item);
    out_.restore();
    // The base class fills the glyphs' outlines, through drawPath.
    QPaintEngine::drawTextItem(at, item);
  }

 private:
  QPaintDevice* target_;
  QPainter out_;
};

}  // namespace

OutlinedText::OutlinedText(QPaintDevice& target)
    : target_(&target), engine_(std::make_unique<OutliningEngine>(target)) {}

OutlinedText::~OutlinedText() = default;

int OutlinedText::metric(PaintDeviceMetric metric) const {
  switch (metric) {
    case PdmWidth: return target_->width();
    case PdmHeight: return target_->height();
    case PdmWidthMM: return target_->widthMM();
    case PdmHeightMM: return target_->heightMM();
    case PdmNumColors: return target_->colorCount();
    case PdmDepth: return target_->depth();
    case PdmDpiX:
    case PdmPhysicalDpiX: return target_->logicalDpiX();
    case PdmDpiY:
    case PdmPhysicalDpiY: return target_->logicalDpiY();
    case PdmDevicePixelRatio: return 1;
    default: return QPaintDevice::metric(metric);
  }
}

}  // namespace warpmeter::gui
