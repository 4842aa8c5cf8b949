#pragma once

#include <QWidget>
#include <functional>

#include "document/explainer.hpp"
#include "sheets/pictures.hpp"

class QBoxLayout;

namespace warpmeter::gui {

/// What a click on a card asks for.
struct FindingActions {
  std::function<void()> show_details;
  std::function<void(const explain::Finding&, const explain::Place&)> show_in_code;
  std::function<void(const explain::Finding&)> test;
  std::function<void(const sheets::PictureChoice&)> show_picture;
};

enum class CardSize : std::uint8_t { brief, whole };

/// One finding. A brief card has its first lines; a whole one its figures, its instructions and what to try.
class FindingCard : public QWidget {
 public:
  /// `obstacle` says why nothing can be tested now; empty where it can.
  FindingCard(const Explanation& explanation, const explain::Finding& finding, CardSize size,
              const FindingActions& actions, const QString& obstacle);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void add_text(const std::string& text);
  void add_evidence(const explain::Finding& finding);
  void add_places(const Explanation& explanation, const explain::Finding& finding, const FindingActions& actions);
  QLayout* make_links(const explain::Finding& finding, CardSize size, const FindingActions& actions,
                      const QString& obstacle);

  QBoxLayout* column_;
};

}  // namespace warpmeter::gui
