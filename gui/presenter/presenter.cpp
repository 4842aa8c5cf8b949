#include "presenter/presenter.hpp"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QPainter>

#include "presenter/presenter_bar.hpp"
#include "presenter/slide_view.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {
namespace {

std::vector<std::pair<std::size_t, Stage>> slides_of(const lesson::Lesson& lesson) {
  std::vector<std::pair<std::size_t, Stage>> slides{{0, Stage::opening}};
  for (std::size_t step = 0; step < lesson.steps.size(); ++step) {
    for (const Stage stage : {Stage::code, Stage::predict, Stage::reveal, Stage::why}) slides.emplace_back(step, stage);
    if (lesson.steps[step].picture) slides.emplace_back(step, Stage::picture);
  }
  slides.emplace_back(lesson.steps.size() - 1, Stage::closing);
  return slides;
}

}  // namespace

Presenter::Presenter(Session& session, lesson::Course course, QWidget* parent)
    : QWidget(parent, Qt::Window),
      course_(std::move(course)),
      slides_(slides_of(course_.lesson)),
      demonstration_(session, course_),
      view_(new SlideView),
      bar_(new PresenterBar(demonstration_)),
      point_(course_.lesson.steps.front().point) {
  named(this, "Presenter");
  setWindowTitle(qs(course_.lesson.title).replace("[*]", "[*][*]"));
  auto* column = new QVBoxLayout(this);
  column->setSizeConstraint(QLayout::SetNoConstraint);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(view_, 1);
  column->addWidget(bar_);
  resize(1280, 720);
  connect(&session.draft(), &Draft::opened, this, &QWidget::close);
  connect_parts();
  view_->setFocus();
  refresh();
}

void Presenter::connect_parts() {
  connect(&demonstration_, &Demonstration::changed, this, &Presenter::refresh);
  connect(view_, &SlideView::option_clicked, this, &Presenter::pick);
  connect(view_, &SlideView::line_clicked, this, &Presenter::edit_line);
  connect(view_, &SlideView::line_edited, this, [this](const lesson::ShownLine& line, const QString& text) {
    demonstration_.set_line(line, text.toStdString());
  });
  connect(view_, &SlideView::editing_accepted, &demonstration_, &Demonstration::run);
  connect(bar_, &PresenterBar::turned, this, [this](int slides) { go_to(slide_ + slides); });
  connect(bar_, &PresenterBar::stage_chosen, this, &Presenter::go_to_stage);
  connect(bar_, &PresenterBar::point_chosen, this, &Presenter::choose_point);
  connect(bar_, &PresenterBar::left, this, &QWidget::close);
  connect(bar_, &PresenterBar::done_with_keyboard, view_, qOverload<>(&QWidget::setFocus));
}

int Presenter::last_slide() const { return static_cast<int>(slides_.size()) - 1; }

std::size_t Presenter::step() const { return slides_.begin()[slide_].first; }

Stage Presenter::stage() const { return slides_.begin()[slide_].second; }

std::size_t Presenter::point() const {
  return demonstration_.result() ? lesson::point_with(demonstration_.result()->axes, point_) : 0;
}

void Presenter::go_to(int slide) {
  const std::size_t before = step();
  slide_ = std::clamp(slide, 0, last_slide());
  if (step() != before) point_ = course_.lesson.steps[step()].point;
  demonstration_.dismiss_notice();
  refresh();
}

void Presenter::go_to_stage(Stage stage) {
  go_to(static_cast<int>(std::ranges::find(slides_, std::pair(step(), stage)) - slides_.begin()));
}

void Presenter::choose_point(std::size_t point) {
  const ResultPtr& result = demonstration_.result();
  if (!result || point >= point_count(result->axes)) return;
  const std::vector<std::size_t> at = coordinates(result->axes, point);
  for (std::size_t i = 0; i < at.size(); ++i) point_[result->axes[i].name] = result->axes[i].values[at[i]];
  refresh();
}

void Presenter::pick(std::size_t option) {
  if (option >= view_->map().options.size()) return;
  picks_[step()] = option;
  refresh();
}

void Presenter::edit_line(std::optional<std::size_t> index) {
  if (!demonstration_.require_gpu()) return;
  if (view_->map().lines.empty()) go_to_stage(Stage::code);
  const std::vector<lesson::ShownLine>& lines = course_.lesson.steps[step()].code;
  const auto marked = std::ranges::find_if(lines, &lesson::ShownLine::marked);
  view_->edit_line(index.value_or(marked == lines.end() ? 0 : marked - lines.begin()));
}

void Presenter::set_blank(bool blank) {
  (blank ? static_cast<QWidget*>(this) : view_)->setFocus();
  view_->setVisible(!blank);
  bar_->setVisible(!blank);
  update();
}

void Presenter::refresh() {
  const auto pick = picks_.find(step());
  Slide slide{.course = &course_,
              .step = step(),
              .stage = stage(),
              .texts = demonstration_.texts(),
              .state = state_of(course_.lesson.steps[step()], demonstration_.result(), point()),
              .origin = demonstration_.origin(),
              .outdated = demonstration_.outdated(),
              .pick = pick == picks_.end() ? std::nullopt : std::optional(pick->second),
              .notice = demonstration_.notice()};
  bar_->show_slide(slide);
  view_->show_slide(std::move(slide));
}

// Clickers send one of these pairs.
bool Presenter::turn_by_key(int key) {
  switch (key) {
    case Qt::Key_Right:
    case Qt::Key_Down:
    case Qt::Key_PageDown:
    case Qt::Key_Space:
    case Qt::Key_Return:
    case Qt::Key_Enter: go_to(slide_ + 1); return true;
    case Qt::Key_Left:
    case Qt::Key_Up:
    case Qt::Key_PageUp:
    case Qt::Key_Backspace: go_to(slide_ - 1); return true;
    case Qt::Key_Home: go_to(0); return true;
    case Qt::Key_End: go_to(last_slide()); return true;
    default: return false;
  }
}

void Presenter::act_on_key(int key) {
  switch (key) {
    case Qt::Key_BracketLeft:
    case Qt::Key_Minus: choose_point(point() - 1); break;
    case Qt::Key_BracketRight:
    case Qt::Key_Plus: choose_point(point() + 1); break;
    case Qt::Key_S:
      if (demonstration_.require_gpu()) bar_->focus_block();
      break;
    case Qt::Key_E: edit_line(std::nullopt); break;
    case Qt::Key_R: demonstration_.run(); break;
    case Qt::Key_0: demonstration_.reset(); break;
    case Qt::Key_B:
    case Qt::Key_Period: set_blank(true); break;
    case Qt::Key_F12: toggle_theme(); break;
    case Qt::Key_Escape:
      if (demonstration_.running()) {
        demonstration_.cancel();
      } else {
        close();
      }
      break;
    default:
      if (key >= Qt::Key_1 && key <= Qt::Key_9) pick(key - Qt::Key_1);
  }
}

void Presenter::keyPressEvent(QKeyEvent* event) {
  if (view_->isHidden()) {
    set_blank(false);
  } else if (!turn_by_key(event->key())) {
    act_on_key(event->key());
  }
}

void Presenter::resizeEvent(QResizeEvent* /*event*/) {
  bar_->set_scale(std::max(0.5, std::min(width() / 1280.0, height() / 720.0)));
  layout()->activate();
  bar_->layout()->activate();
}

void Presenter::paintEvent(QPaintEvent* /*event*/) {
  if (view_->isHidden()) QPainter(this).fillRect(rect(), Qt::black);
}

}  // namespace warpmeter::gui
