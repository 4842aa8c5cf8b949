#include "presenter/slide.hpp"

#include <fmt/core.h>

#include "explain/wording.hpp"
#include "style/widgets.hpp"
#include "text/strings.hpp"

namespace warpmeter::gui {
namespace {

using lesson::Prose;

constexpr double margin = 44;
constexpr int code_pixels = 26;

/// Takes the slide's parts from the top and the bottom of the room that is left.
class SlidePainter {
 public:
  SlidePainter(const Slide& slide, Canvas& canvas)
      : slide_(&slide),
        canvas_(&canvas),
        theme_(&canvas.theme()),
        lesson_(&slide.course->lesson),
        step_(&lesson_->steps.at(slide.step)),
        page_(lesson::page_of(*step_, slide.course->bundle.parsed, slide.state.result.get(), slide.state.point)),
        room_(margin, 52, slide_size.width() - (2 * margin), slide_size.height() - 60) {}

  SlideMap draw() {
    draw_header();
    if (!slide_->notice.empty()) box_at_bottom(plain(slide_->notice), theme_->highlight, 90);
    switch (slide_->stage) {
      case Stage::opening: draw_opening(); break;
      case Stage::code: draw_code(); break;
      case Stage::predict: draw_predict(); break;
      case Stage::reveal: draw_reveal(); break;
      case Stage::why: draw_why(); break;
      case Stage::picture: draw_picture(); break;
      default: draw_closing();
    }
    map_.tightest_fit = canvas_->tightest_fit();
    return map_;
  }

 private:
  double say(const Prose& prose, const QRectF& box, const Type& type, Qt::Alignment alignment = Qt::AlignLeft) {
    map_.words += lesson::text_of(prose) + "\n";
    return canvas_->text(prose, box, type, alignment);
  }

  void at_top(const Prose& prose, const Type& type, double most, double gap = 10) {
    const double height = say(prose, {room_.topLeft(), QSizeF(room_.width(), most)}, type);
    if (height > 0) room_.adjust(0, height + gap, 0, 0);
  }

  void at_bottom(const Prose& prose, const Type& type, double most) {
    const double height = std::min(most, Canvas::height_of(prose, room_.width(), type));
    say(prose, {room_.left(), room_.bottom() - height, room_.width(), height + 0.01}, type);
    room_.adjust(0, 0, 0, -height);
  }

  void box_at_bottom(const Prose& prose, const QColor& fill, double most) {
    const Type type{19, theme_->text};
    const double height = std::min(most, Canvas::height_of(prose, room_.width() - 28, type)) + 12;
    const QRectF box(room_.left(), room_.bottom() - height, room_.width(), height);
    canvas_->panel(box, fill);
    say(prose, box.adjusted(14, 6, -14, -5.99), type);
    room_.adjust(0, 0, 0, -height - 8);
  }

  void heading(const Prose& prose) { at_top(prose, {34, theme_->text, QFont::Bold}, 94); }

  [[nodiscard]] Prose filled(const lesson::Template& text) const {
    return lesson::Reading(slide_->state.result.get(), slide_->state.point).fill(text);
  }

  void draw_header() {
    const QString origin = qs(slide_->origin);
    const double width = std::min(560.0, QFontMetricsF(ui_font(17, QFont::DemiBold)).horizontalAdvance(origin) + 30);
    const QRectF badge(room_.right() - width, 14, width, 30);
    canvas_->panel(badge, slide_->outdated ? theme_->highlight : theme_->tint(theme_->accent, 0.12));
    say(plain(slide_->origin), badge, {17, theme_->text, QFont::DemiBold}, Qt::AlignCenter);
    if (slide_->stage == Stage::opening || slide_->stage == Stage::closing) return;
    say(plain(fmt::format("{} of {} · {}", slide_->step + 1, lesson_->steps.size(), lesson_->title)),
        {margin, badge.top(), room_.width() - width - 20, badge.height()}, {17, theme_->muted}, Qt::AlignVCenter);
  }

  void draw_opening() {
    at_bottom(plain("→ next   ← back   1 to 9 pick   [ ] sweep point   S block size   E edit a line   R run   "
                    "0 reset   B blank   Esc leave"),
              {18, theme_->muted}, 50);
    room_.adjust(0, 90, 0, 0);
    at_top(plain(lesson_->title), {56, theme_->text, QFont::Bold}, 160, 28);
    at_top(filled(lesson_->intro), {30, theme_->text}, room_.height());
  }

  void draw_closing() {
    room_.adjust(0, 70, 0, 0);
    at_top(plain(lesson_->title), {40, theme_->text, QFont::Bold}, 120, 28);
    at_top(lesson_->summary.empty() ? plain("The end.") : filled(lesson_->summary), {32, theme_->text}, room_.height());
  }

  void draw_source() {
    map_.lines = canvas_->code(code_lines(step_->code, slide_->texts, *theme_), room_, code_pixels);
  }

  void draw_code() {
    heading(plain(step_->title));
    at_top(page_.setup, {24, theme_->text}, step_->code.empty() ? room_.height() : 135);
    draw_source();
  }

  [[nodiscard]] Type label_type() const { return {page_.options.size() > 4 ? 22 : 25, theme_->text, QFont::DemiBold}; }
  [[nodiscard]] Type detail_type() const { return {20, theme_->muted}; }
  static Prose detail_of(const lesson::Option& option) { return {{lesson::Style::code, option.detail}}; }

  void draw_predict() {
    constexpr double gap = 12;
    heading(page_.question);
    const auto count = static_cast<double>(page_.options.size());
    const double width = ((room_.width() + gap) / count) - gap;
    double height = 0;
    for (const lesson::Option& option : page_.options) {
      height = std::max(height, Canvas::height_of(plain(option.label), width - 58, label_type()) +
                                    Canvas::height_of(detail_of(option), width - 18, detail_type()));
    }
    height = std::min(height + 24, 190.0);
    QRectF card(room_.left(), room_.bottom() - height, width, height);
    for (std::size_t i = 0; i < page_.options.size(); ++i, card.translate(card.width() + gap, 0)) draw_option(i, card);
    room_.adjust(0, 0, 0, -height - gap);
    draw_source();
  }

  void draw_option(std::size_t index, const QRectF& card) {
    const lesson::Option& option = page_.options[index];
    const bool picked = slide_->pick == index;
    canvas_->panel(card, picked ? theme_->tint(theme_->accent, 0.15) : theme_->background,
                   picked ? theme_->accent : theme_->tint(theme_->muted, 0.5), picked ? 4 : 1.5);
    const QRectF key(card.left() + 12, card.top() + 13, 30, 30);
    const QColor colour = option.ordinal ? theme_->variant(*option.ordinal) : theme_->tint(theme_->muted, 0.25);
    canvas_->panel(key, colour);
    canvas_->text(plain(std::to_string(index + 1)), key,
                  {19, qGray(colour.rgb()) < 135 ? Qt::white : Qt::black, QFont::Bold}, Qt::AlignCenter);
    const double label =
        say(plain(option.label), card.adjusted(52, 11, -6, option.detail.empty() ? -6 : -32), label_type());
    say(detail_of(option), card.adjusted(12, 15 + label, -6, -4), detail_type());
    map_.options.push_back(card);
  }

  [[nodiscard]] std::string verdict() const {
    const bool picked = slide_->pick && *slide_->pick < page_.options.size();
    std::string answer = page_.answer.empty() ? "" : fmt::format("Answer: {}.", page_.answer);
    if (!picked) return answer;
    const lesson::Option& pick = page_.options[*slide_->pick];
    if (pick.right) return fmt::format("The class picked {}, and was right.", in_quotes(pick.label));
    return fmt::format("The class picked {}. {}", in_quotes(pick.label), answer);
  }

  void draw_reveal() {
    const std::string headline = explain::headline(slide_->state.comparison(), slide_->state.choices.tolerance);
    const bool about_speed = step_->choices.empty() && slide_->state.result && !headline.empty();
    heading(about_speed ? plain(headline) : page_.question);
    at_top(plain(verdict()), {26, theme_->accent, QFont::DemiBold}, 72, 14);
    at_bottom(plain(page_.conditions), {17, theme_->muted}, 24);
    room_.adjust(0, 0, 0, -6);
    const std::size_t remarks = std::min<std::size_t>(page_.remarks.size(), 3);
    at_bottom(plain(joined(std::span(page_.remarks).first(remarks), "\n")), {17, theme_->muted}, 86);
    room_.adjust(0, 0, 0, -6);
    // A waterfall would give the reason away.
    const lesson::ChartKind kind = step_->chart == lesson::ChartKind::waterfall ? lesson::ChartKind::all : step_->chart;
    canvas_->chart(slide_->state, kind, room_, kind == lesson::ChartKind::all ? 1.5 : 1.8);
  }

  void draw_why() {
    heading(plain(step_->title));
    if (!page_.doubts.empty()) box_at_bottom(plain(page_.doubts.front()), theme_->highlight, 54);
    if (!page_.finding.empty()) {
      box_at_bottom({{lesson::Style::figure, "Warpmeter finds:"}, {lesson::Style::plain, " " + page_.finding}},
                    theme_->tint(theme_->accent, 0.1), 80);
    }
    at_top(page_.why, {28, theme_->text}, room_.height() - 190, 16);
    if (!page_.listings.empty()) {
      canvas_->listings(page_.listings, room_, 24);
      return;
    }
    canvas_->chart(slide_->state, step_->chart == lesson::ChartKind::all ? lesson::ChartKind::time : step_->chart,
                   room_, 1.5);
  }

  void draw_picture() {
    heading(plain(fmt::format("{} · {}", step_->title, sheets::picture_title(step_->picture->kind))));
    canvas_->picture(slide_->state, lesson::picture_of(*step_, slide_->course->bundle), room_, 1.3);
  }

  const Slide* slide_;
  Canvas* canvas_;
  const Theme* theme_;
  const lesson::Lesson* lesson_;
  const lesson::Step* step_;
  lesson::Page page_;
  QRectF room_;
  SlideMap map_;
};

}  // namespace

SlideMap draw_slide(const Slide& slide, Canvas& canvas) { return SlidePainter(slide, canvas).draw(); }

ViewState state_of(const lesson::Step& step, std::shared_ptr<const Result> result, std::size_t point) {
  explain::Choices choices = result ? lesson::choices_for(step, *result) : explain::Choices{};
  return {std::move(result), step.group, point, std::move(choices)};
}

}  // namespace warpmeter::gui
