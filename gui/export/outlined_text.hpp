#pragma once

#include <QPaintDevice>
#include <memory>

namespace warpmeter::gui {

/// Passes what is painted on to another device, with text as outlines, so that it looks the same without its font.
/// The words go along as invisible text, for searching and for screen readers.
class OutlinedText : public QPaintDevice {
 public:
  explicit OutlinedText(QPaintDevice& target);
  OutlinedText(const OutlinedText&) = delete;
  OutlinedText& operator=(const OutlinedText&) = delete;
  ~OutlinedText() override;

  [[nodiscard]] QPaintEngine* paintEngine() const override { return engine_.get(); }

 protected:
  [[nodiscard]] int metric(PaintDeviceMetric metric) const override;

 private:
  QPaintDevice* target_;
  std::unique_ptr<QPaintEngine> engine_;
};

}  // namespace warpmeter::gui
