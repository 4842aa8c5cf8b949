#include "findings/finding_card.hpp"

#include <QBoxLayout>
#include <QGridLayout>
#include <QPainter>
#include <QPushButton>

#include "explain/findings.hpp"
#include "style/labels.hpp"
#include "style/text.hpp"
#include "style/theme.hpp"
#include "style/widgets.hpp"
#include "text/strings.hpp"

namespace warpmeter::gui {
namespace {

using explain::Finding;
using explain::FindingKind;

/// The first sentences of a plain text, in a few lines.
class Excerpt : public QWidget {
 public:
  explicit Excerpt(QString text) : text_(std::move(text)) {
    setAccessibleDescription(text_);
    setFixedHeight(lines * QFontMetrics(font_).lineSpacing());
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setPen(current_theme().text);
    draw_lines(painter, wrapped(whole_sentences(text_, font_, width(), lines), font_, width(), lines).split('\n'),
               font_, QRectF(0, 0, width(), static_cast<double>(height()) / lines));
  }

 private:
  static constexpr int lines = 3;
  QString text_;
  QFont font_ = ui_font(12);
};

/// Wrapped plain text. A QLabel would shape it anew for each of the layout's many questions, and hold the window up.
class Paragraph : public QWidget {
 public:
  explicit Paragraph(QString text) : text_(std::move(text)) {
    setAccessibleDescription(text_);
    QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
  }

  [[nodiscard]] int heightForWidth(int width) const override {
    const auto [known, fresh] = heights_.try_emplace(width);
    if (fresh)
      known->second = fontMetrics().boundingRect(0, 0, std::max(width, 200), 0, Qt::TextWordWrap, text_).height();
    return known->second;
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setPen(current_theme().text);
    painter.drawText(rect(), Qt::TextWordWrap, text_);
  }

 private:
  QString text_;
  mutable std::map<int, int> heights_;
};

QLabel* kind_label(const Finding& finding) {
  const Theme& theme = current_theme();
  QString text = "LIMIT";
  QColor colour = theme.muted;
  if (finding.kind == FindingKind::misleads) std::tie(text, colour) = std::pair("CHECK THE COMPARISON", theme.warning);
  if (finding.kind == FindingKind::cause) std::tie(text, colour) = std::pair("CAUSE", theme.accent);
  if (finding.kind == FindingKind::remark) text = "REMARK";
  if (finding.id == explain::FindingId::unexplained) text = "NO CAUSE FOUND";
  if (finding.kind == FindingKind::headroom) text = "WHAT NEXT";
  if (finding.measured) text += " · MEASURED";
  // The longest kind leaves no room for that, and "up to" says it too.
  if (finding.share_of_gap && !finding.measured && finding.kind != FindingKind::misleads) text += " · ESTIMATED";
  if (finding.share_of_gap) {
    text += finding.measured ? QString(" · %1% OF THE GAP").arg(qRound(100 * *finding.share_of_gap))
                             : QString(" · UP TO %1% OF THE GAP").arg(10 * qRound(10 * *finding.share_of_gap));
  }
  if (finding.trial && finding.trial->outcome != explain::TrialOutcome::failed) {
    text = qs(name_of(finding.trial->outcome)).toUpper() + " BY ITS TEST";
    colour = finding.trial->outcome == explain::TrialOutcome::refuted ? theme.warning : theme.accent;
  }
  QLabel* label = named(plain_label(text), "Kind");
  label->setFont(ui_font(10, QFont::Bold));
  label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  QPalette colours;
  for (const auto role : {QPalette::Text, QPalette::WindowText}) colours.setColor(role, colour);
  label->setPalette(colours);
  return label;
}

/// A button that reads as a link. A style sheet would do too, but takes longer than all the rest of a card.
class Link : public QPushButton {
 public:
  explicit Link(const QString& caption) : QPushButton(plain_caption(caption)), caption_(caption) {
    setCursor(Qt::PointingHandCursor);
  }

  [[nodiscard]] QSize sizeHint() const override { return (line_size(caption_, font_) + QSizeF(1, 2)).toSize(); }
  [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QFont font = font_;
    font.setUnderline(hasFocus());
    QPainter painter(this);
    painter.setPen(isEnabled() ? current_theme().accent : current_theme().muted);
    draw_text(painter, caption_, font, rect());
  }

 private:
  QString caption_;
  QFont font_ = ui_font(12, QFont::DemiBold);
};

QPushButton* link(const QString& text, const std::function<void()>& action) {
  auto* button = named(new Link(text), text);
  QObject::connect(button, &QPushButton::clicked, button, action);
  return button;
}

}  // namespace

FindingCard::FindingCard(const Explanation& explanation, const Finding& finding, CardSize size,
                         const FindingActions& actions, const QString& obstacle)
    : column_(new QVBoxLayout(this)) {
  named(this, qs(name_of(finding.id)), qs(finding.title));
  column_->setContentsMargins(12, 8, 12, 7);
  column_->setSpacing(size == CardSize::brief ? 2 : 6);
  column_->addWidget(kind_label(finding));
  auto* title = named(new LineLabel(ui_font(14, QFont::DemiBold)), "Title");
  title->set_text(qs(finding.title));
  column_->addWidget(title);
  if (size == CardSize::brief) {
    column_->addWidget(named(new Excerpt(qs(finding.trial ? finding.trial->text : finding.text)), "Excerpt"));
  } else {
    add_text(explain::full_text(finding));
    if (finding.trial) add_text(finding.trial->text);
    add_evidence(finding);
    add_places(explanation, finding, actions);
    add_text("Try: " + finding.advice);
  }
  column_->addLayout(make_links(finding, size, actions, obstacle));
  column_->addStretch();
}

void FindingCard::add_text(const std::string& text) { column_->addWidget(new Paragraph(qs(text))); }

void FindingCard::add_evidence(const Finding& finding) {
  auto* table = new QGridLayout;
  table->setHorizontalSpacing(24);
  table->setVerticalSpacing(1);
  table->setColumnStretch(3, 1);
  const auto add_row = [&](const explain::Evidence& row, bool heading) {
    const int at = table->rowCount();
    table->addWidget(plain_label(qs(row.label), true), at, 0);
    table->addWidget(plain_label(qs(row.own), heading), at, 1, Qt::AlignRight);
    table->addWidget(plain_label(qs(row.rival), heading), at, 2, Qt::AlignRight);
  };
  if (!finding.evidence.empty() && !finding.evidence.front().rival.empty())
    add_row({"", finding.variants.front(), finding.against}, true);
  for (const explain::Evidence& row : finding.evidence) add_row(row, false);
  column_->addLayout(table);
}

void FindingCard::add_places(const Explanation& explanation, const Finding& finding, const FindingActions& actions) {
  const explain::Comparison comparison = explanation.state.comparison();
  for (const explain::Place& place : finding.places) {
    auto* instructions = new LineLabel(code_font(), true);
    instructions->set_text(
        qs((place.ptx ? "PTX: " : "") + joined(explain::instructions_at(comparison, finding, place), "  ·  ")));
    auto* row = new QHBoxLayout;
    row->setSpacing(12);
    row->addWidget(
        link(qs(explain::place_text(*explanation.state.result, place)), [=] { actions.show_in_code(finding, place); }));
    row->addWidget(instructions, 1);
    column_->addLayout(row);
  }
}

QLayout* FindingCard::make_links(const Finding& finding, CardSize size, const FindingActions& actions,
                                 const QString& obstacle) {
  auto* row = new QHBoxLayout;
  row->setSpacing(14);
  if (size == CardSize::brief) {
    row->addWidget(link("Details", actions.show_details));
    if (!finding.places.empty())
      row->addWidget(link("Show in code", [=] { actions.show_in_code(finding, finding.places.front()); }));
  }
  if (const auto picture = sheets::picture_for(finding))
    row->addWidget(link("Picture", [=] { actions.show_picture(*picture); }));
  if (finding.remedy && !finding.trial) {
    QPushButton* test = link("Test this", [=] { actions.test(finding); });
    const QString what =
        QString("Adds %1 %2, and runs it.").arg(qs(in_quotes(finding.variants.front())), qs(finding.remedy->label));
    test->setToolTip(plain_tip((what + "\n" + obstacle).trimmed()));
    test->setEnabled(obstacle.isEmpty());
    row->addWidget(test);
  }
  row->addStretch();
  return row;
}

void FindingCard::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(current_theme().line);
  painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7);
}

}  // namespace warpmeter::gui
