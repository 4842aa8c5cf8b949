#include <QFileDialog>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <deque>

#include "authoring/step_dialog.hpp"
#include "editor/editor_tabs.hpp"
#include "lesson/page.hpp"
#include "library/library.hpp"
#include "os/process.hpp"
#include "presenter/slide_view.hpp"
#include "report/json.hpp"
#include "support/capped.hpp"
#include "window/detail_tabs.hpp"
#include "window_fixture.hpp"

namespace warpmeter::gui {
namespace {

using test::says;
using testing::ElementsAre;

/// `replies` go to the questions as they come: the name of a button, or of a file in the folder.
class NewStep : public WindowFixture {
 protected:
  void SetUp() override {
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    QObject::connect(&poll, &QTimer::timeout, [this] { reply_to(QApplication::activeModalWidget()); });
    poll.start(5);
  }

  void reply_to(QWidget* modal) {
    auto* box = qobject_cast<QMessageBox*>(modal);
    auto* chooser = qobject_cast<QFileDialog*>(modal);
    if (box == nullptr && chooser == nullptr) return;
    told += box != nullptr ? box->text().toStdString() : "";
    if (replies.empty()) {
      ADD_FAILURE() << "Nothing should be asked: " << told;
      modal->close();
      return;
    }
    const QString reply = replies.front();
    replies.pop_front();
    if (box != nullptr) {
      box->findChild<QAbstractButton*>(reply)->click();
    } else {
      chooser->findChild<QLineEdit*>("fileNameEdit")->setText(qs(folder.path().string()) + '/' + reply);
      static_cast<QDialog*>(chooser)->accept();
    }
  }

  /// Returns what the user was told and asked.
  std::string replying(std::deque<QString> with, const std::function<void()>& action) {
    replies = std::move(with);
    told.clear();
    action();
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    EXPECT_TRUE(replies.empty()) << told;
    return told;
  }

  void begin() {
    // The offscreen platform can lose an activation to a dialog that is still closing.
    for (int tries = 0; tries < 50 && !QTest::qWaitForWindowActive(window.get(), 100); ++tries)
      window->activateWindow();
    press("Shift+F11");
  }

  std::string save(std::deque<QString> with = {}) {
    return replying(std::move(with), [&] { click("Save step"); });
  }

  bool is_open() { return window->findChild<QDialog*>("New lesson step") != nullptr; }
  void write(const QString& field, const QString& text) { find<QPlainTextEdit>(field)->setPlainText(text); }

  testing::AssertionResult previews(std::initializer_list<std::string_view> parts) {
    const auto seen = [&] {
      return says(find<SlideView>("Slide preview")->accessibleDescription().toStdString(), parts);
    };
    std::ignore = QTest::qWaitFor([&] { return static_cast<bool>(seen()); }, 10000);
    return seen();
  }

  [[nodiscard]] std::string file(const char* name) const { return os::read_file(folder.path() / name); }
  [[nodiscard]] lesson::Course saved() const { return lesson::open_course(folder.path() / "mine.toml"); }

  static std::vector<std::uint32_t> marked(const lesson::Step& step) {
    std::vector<std::uint32_t> numbers;
    for (const lesson::ShownLine& line : step.code) {
      if (line.marked) numbers.push_back(line.number);
    }
    return numbers;
  }

  QTimer poll;
  std::deque<QString> replies;
  std::string told;
};

TEST_F(NewStep, ABuiltInBecomesALessonThatPlaysWithNoGpu) {
  open("transpose");
  window->resize(1280, 720);
  session().set_choices({.baselines = {{"", "tile 32 wide"}}, .hidden = {{"", "direct"}, {"", "plain copy"}}});
  const std::string recording = report::result_json(*session().state().result);
  begin();
  EXPECT_TRUE(previews({"“tile 32 wide” takes", "× as fast", "turns in the first"}));
  const auto* dialog = find<QDialog>("New lesson step");
  EXPECT_TRUE(dialog->width() <= 1280 && dialog->height() <= 680);
  for (const QWidget* control : dialog->findChildren<QWidget*>()) {
    const bool is_stop =
        control->isVisible() && (control->focusPolicy() & Qt::TabFocus) != 0 && control->focusProxy() == nullptr;
    EXPECT_TRUE(!is_stop || !control->accessibleName().isEmpty()) << control->metaObject()->className();
  }
  save({"mine"});
  EXPECT_FALSE(is_open());
  EXPECT_EQ(file("mine.json"), recording);
  const lesson::Step step = saved().lesson.steps.at(0);
  EXPECT_THAT(step.variants, ElementsAre("tile 32 wide", "tile 33 wide"));
  EXPECT_EQ(step.chart, lesson::ChartKind::waterfall);
  EXPECT_FALSE(marked(step).empty());

  open(folder.path() / "mine.toml");
  EXPECT_EQ(session().origin(), Origin::recorded);
  EXPECT_FALSE(session().stale());
  window->present();
  for (int i = 0; i < 4; ++i) QTest::keyClick(find<SlideView>("Slide"), Qt::Key_Right);
  const std::string words = find<SlideView>("Slide")->accessibleDescription().toStdString();
  EXPECT_TRUE(says(words, {"Recorded on", "× as fast"}));
  EXPECT_FALSE(says(words, {"before the last edit"}));

  folder.put("mine.toml", with_figure_style({"mine.toml", file("mine.toml")}, {.title = "Figure 3"}).text);
  os::run({.arguments = {(os::program_folder() / "warpmeter").string(), "--export", "f.svg", "mine.toml"},
           .folder = folder.path()},
          std::chrono::minutes(1));
  EXPECT_TRUE(says(file("f.svg"), {"Figure 3", "tile 33 wide"}));
}

TEST_F(NewStep, StartsFromTheGroupThePointAndTheSweepOnShow) {
  open("latency-hiding");
  const std::string group = groups_of(*session().state().result).back();
  session().set_group(group);
  session().set_point(2);
  press("Ctrl+3");
  begin();
  save({"mine.toml"});
  const lesson::Course course = saved();
  EXPECT_EQ(course.lesson.steps.at(0).group, group);
  EXPECT_EQ(lesson::point_with(course.recording->axes, course.lesson.steps[0].point), 2);
  EXPECT_EQ(course.lesson.steps[0].chart, lesson::ChartKind::sweep);
}

TEST_F(NewStep, TakesThePictureOrTheLineAtHand) {
  open("transpose");
  window->findChild<DetailTabs*>()->show_picture({.kind = sheets::PictureKind::banks,
                                                  .variants = {"tile 32 wide", "tile 33 wide"},
                                                  .accesses = {0},
                                                  .warp = 1,
                                                  .trip = 2});
  begin();
  EXPECT_TRUE(previews({sheets::picture_title(sheets::PictureKind::banks)}));
  save({"mine"});
  const TextFile source = saved().bundle.sources.at(0);
  const std::string_view above = std::string_view(source.text).substr(0, source.text.find("same[(y"));
  const auto line = static_cast<std::uint32_t>(std::ranges::count(above, '\n') + 1);
  click("Edit layout");
  window->findChild<EditorTabs*>()->go_to(source.path, line);
  begin();
  save();
  const std::vector<lesson::Step> steps = saved().lesson.steps;
  EXPECT_EQ(steps.at(0).picture,
            (sheets::PictureChoice{.kind = sheets::PictureKind::banks, .accesses = {0, 0}, .warp = 1, .trip = 2}));
  EXPECT_THAT(steps[0].variants, ElementsAre("tile 32 wide", "tile 33 wide"));
  EXPECT_THAT(marked(steps.at(1)), ElementsAre(line));
}

TEST_F(NewStep, InsertsFiguresAndNamesAMistakenOne) {
  open("transpose");
  begin();
  write("Explanation", "It is {tme[direct]}");
  ASSERT_TRUE(eventually([&] { return !label("Step mistake").empty(); }));
  EXPECT_TRUE(says(save({"close"}), {"Explanation", "{tme[direct]}", "“time”"}));
  write("Explanation", "");
  choose("Figure", "sectors per store");
  choose("Divided by", "plain copy");
  click("Insert figure");
  EXPECT_EQ(find<QPlainTextEdit>("Explanation")->toPlainText(),
            "{sectors_per_store[direct] / sectors_per_store[plain copy]}");
  EXPECT_TRUE(previews({"8.00×"}));
  EXPECT_EQ(label("Step mistake"), "");
}

TEST_F(NewStep, TextStaysText) {
  const std::string odd = R"(<b>"a"</b> \n ''' """ # &x)";
  open();
  begin();
  type("Step title", qs(odd + "{`"));
  QTest::keyClick(find<QLineEdit>("Step title"), Qt::Key_Return);
  type("Question", qs(odd + "{{i}}``"));
  write("Choices", qs("no\n\n" + odd));
  choose("Answer", qs(odd));
  write("Explanation", qs(odd + "\\\n`{ }`\""));
  save({"mine"});
  const lesson::Course course = saved();
  const lesson::Step& step = course.lesson.steps.at(0);
  const lesson::Page page = lesson::page_of(step, course.bundle.parsed, course.recording.get(), 0);
  EXPECT_EQ(step.title, odd + "{`");
  EXPECT_EQ(lesson::text_of(page.question), odd + "{i}`");
  EXPECT_EQ(lesson::text_of(page.why), odd + "\\\n{ }\"");
  EXPECT_THAT(step.choices, ElementsAre("no", odd));
  EXPECT_EQ(step.answer, odd);
}

TEST_F(NewStep, AddsToALessonAndAsksBeforeReplacingEachFile) {
  const std::string before = "# Mine\r\n[[step]]\r\ntitle = 'T'  # short\r\nquestion = 'Q'\r\nwhy = 'W'\r\n";
  folder.put("mine.lesson.toml", before);
  folder.put("mine.json", "older");
  folder.put("loops.cu", "// other");
  open();
  begin();
  EXPECT_TRUE(says(save({"mine", "cancel"}), {"mine.json exists"}));
  EXPECT_TRUE(says(save({"mine", "allow", "cancel"}), {"loops.cu exists"}));
  EXPECT_EQ(file("mine.json") + file("loops.cu") + file("mine.lesson.toml"), "older// other" + before);
  save({"mine.lesson.toml", "allow", "allow"});
  begin();
  EXPECT_TRUE(says(label("Step files"), {"step 3 to mine.lesson.toml"}));
  session().set_figure_style({.grey = true});
  replying({}, [&] { find<QDialog>("New lesson step")->reject(); });
  begin();
  save();
  session().open_result(saved().recording);
  begin();
  save({"mine"});
  EXPECT_TRUE(file("mine.lesson.toml").starts_with(before));
  EXPECT_EQ(saved().lesson.steps.size(), 4);
}

TEST_F(NewStep, AFailureOrEscapeLosesNothing) {
  open();
  begin();
  save({"mine"});
  const std::string before = file("mine.lesson.toml") + file("mine.json");
  begin();
  type("Step title", "Second");
  replies = {"close"};
  {
    const test::FullDisk full;
    click("Save step");
  }
  EXPECT_TRUE(says(told, {"not saved", "make room"}));
  EXPECT_EQ(file("mine.lesson.toml") + file("mine.json"), before);
  replying({"keep"}, [&] { QTest::keyClick(find<QLineEdit>("Step title"), Qt::Key_Escape); });
  save();
  EXPECT_EQ(saved().lesson.steps.at(1).title, "Second");
}

TEST_F(NewStep, RefusesFiguresThatAreNotTheExperiments) {
  open();
  const auto refusal = [&] { return replying({"close"}, [&] { begin(); }); };
  Result typed = *session().state().result;
  begin();
  session().draft().set_text("loops.cu", session().draft().text("loops.cu") + "// more\n");
  EXPECT_TRUE(says(save({"mine", "close"}), {"stale", "F5"}));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  replying({}, [&] { find<QDialog>("New lesson step")->reject(); });
  EXPECT_TRUE(says(refusal(), {"stale", "F5"}));
  typed.options.block = "64";
  session().open_result(std::make_shared<const Result>(typed));
  EXPECT_TRUE(says(refusal(), {"[launch]"}));
  session().draft().start_new();
  ASSERT_TRUE(eventually([&] { return !session().busy(); }));
  EXPECT_TRUE(says(refusal(), {"needs measured times"}));
}

}  // namespace
}  // namespace warpmeter::gui
