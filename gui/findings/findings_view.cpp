#include "findings/findings_view.hpp"

#include <QBoxLayout>
#include <QEvent>
#include <QResizeEvent>
#include <QScrollArea>

#include "explain/absence.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {
namespace {

std::size_t side_by_side(int width) {
  constexpr int narrowest_card = 330;
  return static_cast<std::size_t>(std::clamp(width / narrowest_card, 1, 3));
}

}  // namespace

FindingsView::FindingsView(CardSize size, FindingActions actions) : size_(size), actions_(std::move(actions)) {
  setBackgroundRole(QPalette::Base);
  setAutoFillBackground(true);
  auto* frame = new QVBoxLayout(this);
  frame->setContentsMargins(0, 0, 0, 0);
  if (size == CardSize::brief) return;
  scroller_ = named(new QScrollArea, "All findings");
  scroller_->setFrameShape(QFrame::NoFrame);
  scroller_->setWidgetResizable(true);
  scroller_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  frame->addWidget(scroller_);
}

void FindingsView::present(const Explanation& explanation) {
  explanation_ = explanation;
  rebuild();
}

void FindingsView::set_obstacle(const QString& obstacle) {
  if (std::exchange(obstacle_, obstacle) != obstacle) rebuild();
}

void FindingsView::showEvent(QShowEvent* /*event*/) {
  if (outdated_) rebuild();
}

void FindingsView::resizeEvent(QResizeEvent* event) {
  if (size_ == CardSize::brief && side_by_side(event->oldSize().width()) != side_by_side(width())) rebuild();
}

void FindingsView::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) rebuild();
}

QString FindingsView::why_empty() const {
  const ViewState& state = explanation_.state;
  std::string reason = explain::why_nothing_ran(state.result.get(), state.comparison());
  if (reason.empty()) reason = explain::why_no_details(*state.result, state.point, "what findings need");
  return reason.empty() ? "Nothing stands out so far." : qs(reason);
}

void FindingsView::rebuild() {
  outdated_ = !isVisible();
  if (outdated_) return;
  const bool brief = size_ == CardSize::brief;
  const std::vector<explain::Finding>& findings = explanation_.findings;
  // A click on one of the old cards may be what led here.
  if (QWidget* old = std::exchange(cards_, new QWidget)) {
    if (!brief) scroller_->takeWidget();
    old->setParent(nullptr);
    old->deleteLater();
  }
  cards_->setBackgroundRole(QPalette::Base);
  auto* layout = new QBoxLayout(brief ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom, cards_);
  const int edge = brief && findings.empty() ? 0 : 6;
  const int side = brief ? 0 : 22;
  layout->setContentsMargins(side, edge, side, edge);
  layout->setSpacing(10);
  for (std::size_t i = 0; i < findings.size() && (!brief || i < side_by_side(width())); ++i) {
    auto* card = new FindingCard(explanation_, findings[i], size_, actions_, obstacle_);
    if (brief) card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    layout->addWidget(card, brief ? 1 : 0);
  }
  if (brief) {
    this->layout()->addWidget(cards_);
    cards_->show();  // Left to the layout, it would come a moment later, and the charts would be resized twice.
    return;
  }
  if (findings.empty()) layout->addWidget(plain_label(why_empty(), true));
  layout->addStretch();
  scroller_->setWidget(cards_);
}

}  // namespace warpmeter::gui
