#include "code/code_view.hpp"

#include <QAbstractButton>
#include <QBoxLayout>
#include <QPainter>
#include <QSplitter>
#include <QStackedLayout>

#include "code/code_footer.hpp"
#include "code/code_pane.hpp"
#include "code/listing_area.hpp"
#include "code/listing_pair.hpp"
#include "code/source_area.hpp"
#include "code/source_pane.hpp"
#include "sheets/code_profile.hpp"
#include "style/theme.hpp"
#include "style/widgets.hpp"
#include "text/units.hpp"

namespace warpmeter::gui {
namespace {

class HairlineHandle : public QSplitterHandle {
 public:
  using QSplitterHandle::QSplitterHandle;

 protected:
  void paintEvent(QPaintEvent* /*event*/) override { QPainter(this).fillRect(contentsRect(), current_theme().line); }
};

class HairlineSplitter : public QSplitter {
 protected:
  QSplitterHandle* createHandle() override { return new HairlineHandle(orientation(), this); }
};

QString diff_note(std::size_t differences) {
  if (differences == 0) return "The same, apart from register names.";
  return differences == 1 ? "1 row differs." : qs(grouped(differences)) + " rows differ.";
}

QString legend(const sheets::CodeProfile& left, const sheets::CodeProfile& right) {
  QStringList columns;
  const auto counts_ptx = [](const sheets::CodeProfile& each) {
    return each.has_counts() && each.dialect() == isa::Dialect::ptx;
  };
  if (counts_ptx(left) || counts_ptx(right))
    return "PTX counts, beside instructions and source lines: executions by warps × active lanes.";
  if (left.has_counts() || right.has_counts()) columns << "executions by warps × active lanes";
  if (left.total_samples() + right.total_samples() > 0) columns << "share of stall samples and main reason";
  return columns.isEmpty() ? QString() : "Beside each instruction: " + columns.join(", ") + ".";
}

}  // namespace

CodeView::CodeView(QWidget* parent)
    : ResultView(parent),
      source_(new SourcePane),
      left_(new CodePane("Left")),
      right_(new CodePane("Right")),
      pair_(new ListingPair(left_->area(), right_->area(), this)),
      footer_(new CodeFooter),
      message_(named(plain_label({}, true), "Code message")) {
  lay_out();
  connect_pane(left_);
  connect_pane(right_);
  connect(source_->area(), &LineArea::picked, this, [this](SourceLine line) { link(line, nullptr); });
  connect(source_->area(), &SourceArea::edit_wanted, this, &CodeView::edit_wanted);
  connect(pair_, &ListingPair::arranged, this, &CodeView::show_note);
  connect(footer_->diff(), &QAbstractButton::toggled, this, &CodeView::refresh_soon);
  connect(footer_->stalls(), &QAbstractButton::clicked, this, &CodeView::stalls_wanted);
  connect(footer_->picture(), &QAbstractButton::clicked, this, [this] {
    emit picture_wanted(sheets::picture_at(state().comparison(), linked_line_,
                                           {left_->subject().variant.name, right_->subject().variant.name}));
  });
}

void CodeView::lay_out() {
  auto* panes = named(new HairlineSplitter, "Code panes");
  panes->setHandleWidth(1);
  for (QWidget* pane : std::initializer_list<QWidget*>{source_, left_, right_}) panes->addWidget(pane);
  panes->setSizes({4000, 3000, 3000});
  auto* content = new QWidget;
  auto* column = new QVBoxLayout(content);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(panes, 1);
  column->addWidget(footer_);
  message_->setAlignment(Qt::AlignCenter);
  message_->setBackgroundRole(QPalette::Base);
  message_->setAutoFillBackground(true);
  pages_ = new QStackedLayout(this);
  pages_->addWidget(content);
  pages_->addWidget(message_);
}

void CodeView::connect_pane(CodePane* pane) {
  connect(pane->area(), &LineArea::picked, this, [this, pane](SourceLine line) { link(line, pane->area()); });
  connect(pane, &CodePane::subject_changed, this, [this, pane] {
    others_.forget_failure(pane->subject().arch);
    refresh_soon();
  });
}

void CodeView::set_architectures(const QStringList& architectures) {
  left_->set_architectures(architectures);
  right_->set_architectures(architectures);
  refresh_soon();
}

void CodeView::show_compiled(const QString& arch, std::shared_ptr<const Result> result) {
  follow_experiment();
  others_.accept(arch, std::move(result));
  refresh_soon();
}

void CodeView::show_compile_error(const QString& arch, const QString& message) {
  follow_experiment();
  others_.fail(arch, message);
  refresh_soon();
}

void CodeView::set_can_measure(bool can) { footer_->stalls()->setEnabled(can); }

void CodeView::show_variants(const std::string& left, const std::string& right,
                             std::optional<std::size_t> left_launch) {
  follow_experiment();
  left_->choose({state().group, left}, left_launch);
  right_->choose({state().group, right});
  refresh_soon();
}

void CodeView::show_line(SourceLine line) {
  wanted_line_ = line;
  refresh_soon();
}

void CodeView::follow_experiment() {
  if (!state().result) return;
  const Bundle& experiment = state().result->experiment;
  others_.follow(experiment);
  if (std::exchange(experiment_path_, experiment.toml.path) == experiment.toml.path) return;
  left_->forget_variants();
  right_->forget_variants();
  linked_group_.reset();
}

void CodeView::refresh() {
  const explain::Comparison comparison = state().comparison();
  pages_->setCurrentIndex(comparison.rows.empty() ? 1 : 0);
  if (comparison.rows.empty()) {
    message_->setText(state().result ? "There is no variant to show." : "The code appears here once it has compiled.");
    return;
  }
  follow_experiment();
  source_->show_sources(state().result->experiment.sources);
  present(comparison);
  show_note();
  // Last, since a receiver may answer at once, which refreshes again.
  for (const QString& arch : others_.take_requests()) emit architecture_wanted(arch);
}

void CodeView::present(const explain::Comparison& comparison) {
  const sheets::CodePair defaults = sheets::pair_to_show(comparison);
  const CodePane::Change left = left_->present(*state().result, comparison, defaults.left, others_);
  const CodePane::Change right = right_->present(*state().result, comparison, defaults.right, others_);
  source_->area()->show_counts({left_->source_counts(), right_->source_counts()});
  const bool comparable =
      left_->has_code() && right_->has_code() && left_->subject().dialect == right_->subject().dialect;
  footer_->diff()->setEnabled(comparable);
  pair_->arrange(comparable && footer_->diff()->isChecked(), left.listing, right.listing);

  const CodePane* guide = left_->has_code() ? left_ : right_;
  if (guide->has_code() && std::exchange(linked_group_, comparison.group) != comparison.group) {
    const SourceLine line = guide->area()->main_line();
    link(line, nullptr);
    source_->area()->scroll_near_top(static_cast<int>(line.line) - 1);
  }
  if (right.subject) right_->area()->start_over();
  if (left.subject) left_->area()->start_over();
  if (const auto line = std::exchange(wanted_line_, std::nullopt)) link(*line, nullptr);
}

void CodeView::link(SourceLine line, const ListingArea* origin) {
  linked_line_ = line;
  source_->show_link(line);
  pair_->show_link(line, origin);
}

void CodeView::show_note() {
  QStringList notes;
  if (const auto differences = pair_->differences()) notes << diff_note(*differences);
  notes << left_->note() << right_->note() << legend(left_->area()->profile(), right_->area()->profile());
  notes.removeAll(QString());
  notes.removeDuplicates();
  footer_->set_note(notes.join(' '));
}

}  // namespace warpmeter::gui
