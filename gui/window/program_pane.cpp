#include "window/program_pane.hpp"

#include <QBoxLayout>
#include <QPlainTextEdit>
#include <QToolButton>

#include "document/session.hpp"
#include "style/labels.hpp"
#include "style/theme.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {

ProgramPane::ProgramPane(Session& session, QAction* stop)
    : session_(&session),
      title_(named(new LineLabel(ui_font(14, QFont::DemiBold)), "Program status")),
      output_(named(new QPlainTextEdit, "Program output")) {
  constexpr int most_lines = 2000;
  setBackgroundRole(QPalette::Base);
  setAutoFillBackground(true);
  output_->setReadOnly(true);
  output_->setFont(code_font());
  output_->setLineWrapMode(QPlainTextEdit::NoWrap);
  output_->setMaximumBlockCount(most_lines);
  output_->setPlaceholderText("It has printed nothing so far.");
  output_->setMinimumHeight(60);
  output_->setMaximumHeight(190);
  auto* button = named(new QToolButton, "Stop and measure button");
  button->setDefaultAction(stop);
  button->setMinimumHeight(30);
  auto* header = new QHBoxLayout;
  header->addWidget(title_, 1);
  header->addWidget(button);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(22, 10, 22, 0);
  column->addLayout(header);
  column->addWidget(output_);
  hide();
  connect(&session, &Session::status_changed, this, &ProgramPane::follow_session);
  connect(&session, &Session::progressed, this, [this](const QString& text) {
    if (capturing_) title_->set_text(text);
  });
  connect(&session, &Session::program_printed, this,
          [this](const QString& lines) { output_->appendPlainText(lines.endsWith('\n') ? lines.chopped(1) : lines); });
}

void ProgramPane::follow_session() {
  const bool was_capturing = std::exchange(capturing_, session_->capturing());
  if (capturing_ && !was_capturing) {
    output_->clear();
    title_->set_text("Starting");
  }
  if (!capturing_) title_->set_text("What the program printed");
  const bool explains_failure = !isHidden() && !session_->problem().empty() && !output_->document()->isEmpty();
  setVisible(capturing_ || explains_failure);
}

}  // namespace warpmeter::gui
