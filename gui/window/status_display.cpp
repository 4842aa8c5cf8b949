#include "window/status_display.hpp"

#include <QPainter>
#include <QProgressBar>

#include "document/session.hpp"
#include "explain/run_changes.hpp"
#include "explain/wording.hpp"
#include "style/labels.hpp"
#include "style/text.hpp"
#include "style/theme.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {
namespace {

QString origin_text(const Session& session) {
  const Result* result = session.state().result.get();
  switch (session.origin()) {
    case Origin::recorded: return qs(explain::recorded_text(*result));
    case Origin::measured:
      return qs("Measured on " + (session.measured_at().empty() ? "this GPU" : session.measured_at())) +
             (result->method.counters_missing ? " · counters off" : " · counters on") +
             (result->method.other_load ? " · the GPU had other load" : "");
    case Origin::compiled: return has_failure(*result) ? "Compiled, with errors" : "Compiled, and not run";
    default: return {};
  }
}

}  // namespace

Banner::Banner(Session& session) : session_(&session) {
  named(this, "Banner");
  setTextFormat(Qt::PlainText);
  setWordWrap(true);
  setTextInteractionFlags(Qt::TextSelectableByMouse);
  setContentsMargins(22, 5, 22, 5);
  setFont(ui_font(12));
  connect(&session, &Session::status_changed, this, &Banner::update_text);
  connect(&session, &Session::refused, this, &Banner::show_refusal);
  for (const auto moved_on : {&Draft::opened, &Draft::edited}) {
    connect(&session.draft(), moved_on, this, [this] { show_refusal({}); });
  }
}

void Banner::show_refusal(const QString& refusal) {
  if (std::exchange(refusal_, refusal) != refusal) update_text();
}

void Banner::update_text() {
  if (session_->busy() || !refusal_.startsWith(qs(session_->problem()))) refusal_.clear();
  QStringList sentences;
  const bool stale = session_->stale();
  if (stale) sentences << "Stale: the experiment or the launch has changed since these figures.";
  if (stale && session_->origin() == Origin::compiled && !session_->can_run()) sentences << "F7 compiles it again.";
  if (session_->origin() == Origin::recorded) sentences << origin_text(*session_) + ".";
  if (const QString overrides = qs(explain::overrides_text(session_->options()));
      session_->can_run() && !overrides.isEmpty()) {
    sentences << "Run " + overrides + " (Ctrl+0 resets this).";
  }
  for (const std::string& note : session_->capture_notes()) sentences << qs(note);
  if (const Result* result = session_->state().result.get(); result != nullptr && !result->program_output.empty())
    sentences << "What the program printed is in the Build log.";
  if (const auto& diagnosis = session_->diagnosis(); diagnosis && diagnosis->cannot_run) {
    sentences << "Run is off: " + qs(*diagnosis->cannot_run);
    if (!session_->route().remote()) sentences << "The GPU list also offers other machines.";
  } else if (session_->can_run() && !session_->busy() && refusal_.isEmpty() &&
             (stale || session_->origin() != Origin::measured)) {
    sentences << "Press Run (F5) to measure " +
                     (session_->route().remote() ? qs("on " + session_->route().place) : "here") + ".";
  }
  // If it came and went with each run, the whole window would jump.
  if (sentences.isEmpty() && session_->origin() == Origin::measured)
    sentences << qs("Measured on " + explain::origin_text(*session_->state().result) + ".");
  setText(
      QStringList{refusal_.isEmpty() ? qs(session_->problem()) : refusal_, sentences.join(' ')}.join('\n').trimmed());
  setVisible(!text().isEmpty());
}

// The layouts ask many times for each new text, and QLabel would shape it for every answer.
int Banner::heightForWidth(int width) const {
  const QSizeF line = line_size(text(), font()).grownBy(contentsMargins());
  return line.width() < width && !text().contains('\n') ? qCeil(line.height()) : QLabel::heightForWidth(width);
}

void Banner::paintEvent(QPaintEvent* event) {
  const Theme& theme = current_theme();
  const bool notable = !session_->problem().empty() || !refusal_.isEmpty() || text().startsWith("Stale");
  QPainter(this).fillRect(rect(), notable ? theme.highlight : theme.tint(theme.accent, 0.1));
  QLabel::paintEvent(event);
}

StatusLine::StatusLine(Session& session)
    : session_(&session),
      text_(named(new LineLabel(ui_font(12), true), "Status")),
      progress_(named(new QProgressBar, "Progress")) {
  setSizeGripEnabled(false);
  setContentsMargins(12, 0, 12, 0);
  progress_->setFixedSize(220, 10);
  progress_->setTextVisible(false);
  progress_->hide();
  addWidget(text_, 1);
  addPermanentWidget(progress_);
  connect(&session, &Session::status_changed, this, &StatusLine::update_text);
  connect(&session, &Session::progressed, this, [this](const QString& text, double fraction) {
    text_->set_text(text + "…");
    progress_->setValue(qRound(100 * fraction));
  });
}

void StatusLine::update_text() {
  progress_->setVisible(session_->busy());
  if (!session_->busy()) text_->set_text(origin_text(*session_) + (session_->stale() ? " · stale" : ""));
}

}  // namespace warpmeter::gui
