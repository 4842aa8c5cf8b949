#include "presenter/handout.hpp"

#include <fmt/core.h>
#include <qcustomplot.h>

#include <QBuffer>
#include <QPdfWriter>

#include "comparison/comparison_chart.hpp"
#include "explain/wording.hpp"
#include "os/files.hpp"
#include "presenter/slide.hpp"
#include "style/widgets.hpp"
#include "text/strings.hpp"

namespace warpmeter::gui {
namespace {

using lesson::Prose;

/// The text's place on A4, at 96 pixels an inch.
constexpr QRectF body(64, 56, 666, 1000);
constexpr int text_pixels = 13;
constexpr int handout_code_pixels = 11;

struct Block {
  double height = 0;
  std::function<void(const QRectF&)> draw;
  double gap = 7;  ///< Below it.
};

class Handout {
 public:
  Handout(const lesson::Course& course, QPdfWriter& writer)
      : course_(&course), writer_(&writer), painter_(&writer), canvas_(painter_, light_theme()) {
    const double scale = writer.resolution() / 96.0;
    painter_.scale(scale, scale);
  }

  std::vector<std::string> write(Answers answers) {
    const lesson::Lesson& lesson = course_->lesson;
    const lesson::Reading reading(course_->recording.get(), 0);
    draw_footer();
    place({text(plain(lesson.title), {22, theme().text, QFont::Bold}), text(reading.fill(lesson.intro), normal())});
    for (std::size_t step = 0; step < lesson.steps.size(); ++step) write_step(step, answers);
    if (answers == Answers::shown && !lesson.summary.empty())
      place({heading("To remember"), text(reading.fill(lesson.summary), normal())});
    return doubts_;
  }

 private:
  [[nodiscard]] const Theme& theme() const { return canvas_.theme(); }
  [[nodiscard]] Type normal() const { return {text_pixels, theme().text}; }
  [[nodiscard]] Type small() const { return {10, theme().muted}; }

  Block text(const Prose& prose, const Type& type) {
    return {Canvas::height_of(prose, body.width(), type),
            [=, this](const QRectF& box) { canvas_.text(prose, box, type); }};
  }

  Block heading(const std::string& words) { return text(plain(words), {16, theme().accent, QFont::Bold}); }

  Block option(const lesson::Option& option, bool ticked) {
    constexpr double indent = 22;
    const Prose label{{lesson::Style::plain, option.label + "    "}, {lesson::Style::code, option.detail}};
    return {Canvas::height_of(label, body.width() - indent, normal()),
            [=, this](const QRectF& box) {
              canvas_.panel({box.left() + 2, box.top() + 3, 12, 12}, ticked ? theme().accent : theme().background,
                            theme().muted);
              canvas_.text(label, box.adjusted(indent, 0, 0, 0), normal());
            },
            3};
  }

  Block writing_lines() {
    constexpr double spacing = 26;
    return {3 * spacing, [this](const QRectF& box) {
              canvas_.text(plain("Why?"), box.adjusted(0, 7, 0, 0), {text_pixels, theme().muted});
              for (int line = 1; line <= 3; ++line)
                painter_.fillRect(QRectF(box.left(), box.top() + (line * spacing), box.width(), 0.8), theme().line);
            }};
  }

  Block chart(const ViewState& state, lesson::ChartKind kind) {
    constexpr double zoom = 0.8;
    const int height =
        kind >= lesson::ChartKind::outputs ? 260 : ComparisonChart::least_height(2 * state.comparison().rows.size());
    return {zoom * height, [=, this](const QRectF& box) { canvas_.chart(state, kind, box, zoom); }, 0};
  }

  void write_step(std::size_t index, Answers answers) {
    const lesson::Step& step = course_->lesson.steps[index];
    const auto& result = course_->recording;
    const ViewState state = state_of(step, result, result ? lesson::point_with(result->axes, step.point) : 0);
    const lesson::Page page = lesson::page_of(step, course_->bundle.parsed, result.get(), state.point);
    const std::vector<CodeLine> code = code_lines(step.code, course_->bundle, theme());
    std::vector<Block> asked{heading(fmt::format("{}. {}", index + 1, step.title)),
                             text(page.setup, normal()),
                             {Canvas::height_of(code, body.width(), handout_code_pixels),
                              [&](const QRectF& box) { canvas_.code(code, box, handout_code_pixels); }},
                             text(page.question, {text_pixels, theme().text, QFont::DemiBold})};
    for (const lesson::Option& each : page.options)
      asked.push_back(option(each, answers == Answers::shown && each.right));
    if (answers == Answers::hidden) asked.push_back(writing_lines());
    y_ += 10;
    place(asked);
    if (answers == Answers::shown) write_answer(page, state, step.chart);
    if (answers == Answers::shown && step.picture && result) {
      place({{210, [&](const QRectF& box) {
                canvas_.picture(state, lesson::picture_of(step, course_->bundle), box, 0.7);
              }}});
    }
    for (const std::string& doubt : page.doubts) doubts_.push_back(fmt::format("Step {}: {}", index + 1, doubt));
  }

  void write_answer(const lesson::Page& page, const ViewState& state, lesson::ChartKind kind) {
    std::vector<std::string> notes = page.remarks;
    notes.push_back(page.conditions);
    if (state.result) place({chart(state, kind), text(plain(joined(notes, "\n")), small())});
    place({text(page.why, normal())});
    place({{Canvas::height_of(page.listings, body.width(), handout_code_pixels),
            [&](const QRectF& box) { canvas_.listings(page.listings, box, handout_code_pixels); }}});
    if (!page.finding.empty()) place({text(plain("Warpmeter finds: " + page.finding), {12, theme().muted})});
    for (const std::string& doubt : page.doubts) place({text(plain(doubt), {text_pixels, theme().warning})});
  }

  /// Keeps the blocks on one page, where one can hold them.
  void place(const std::vector<Block>& blocks) {
    double height = 0;
    for (const Block& block : blocks) height += block.height + block.gap;
    if (height <= body.height()) make_room(height);
    for (const Block& block : blocks) {
      if (block.height == 0) continue;
      make_room(block.height);
      const QRectF box(body.left(), y_, body.width(), std::min(block.height + 0.01, body.bottom() - y_));
      block.draw(box);
      y_ = box.bottom() + block.gap;
    }
    y_ += 3;
  }

  void make_room(double height) {
    if (y_ == body.top() || y_ + height <= body.bottom()) return;
    writer_->newPage();
    ++page_;
    y_ = body.top();
    draw_footer();
  }

  void draw_footer() {
    const auto& result = course_->recording;
    std::string origin = result ? explain::recorded_text(*result) : "Not measured";
    if (result && lesson::outdated(*result, course_->bundle)) origin += ", before the experiment was last changed";
    const QRectF line(body.left(), body.bottom() + 18, body.width(), 16);
    canvas_.text(plain("Warpmeter · " + origin), line, small());
    canvas_.text(plain(std::to_string(page_)), line, small(), Qt::AlignRight);
  }

  const lesson::Course* course_;
  QPdfWriter* writer_;
  QCPPainter painter_;
  Canvas canvas_;
  double y_ = body.top();
  int page_ = 1;
  std::vector<std::string> doubts_;
};

}  // namespace

std::vector<std::string> save_handout(const lesson::Course& course, Answers answers,
                                      const std::filesystem::path& path) {
  if (os::extension_of(path) != ".pdf")
    throw InputError(fmt::format("A handout is a PDF. End the name {} in .pdf.", path.string()));
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter writer(&buffer);
  writer.setCreator("Warpmeter");
  writer.setTitle(qs(course.lesson.title));
  writer.setPageSize(QPageSize(QPageSize::A4));
  writer.setPageMargins({});
  std::vector<std::string> doubts = Handout(course, writer).write(answers);
  os::write_file(path, {buffer.data().constData(), static_cast<std::size_t>(buffer.size())});
  return doubts;
}

}  // namespace warpmeter::gui
