#include <QInputDialog>
#include <QMenu>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QTabBar>
#include <QTimer>
#include <QToolButton>

#include "formats/capture_storage.hpp"
#include "lesson/course.hpp"
#include "support/programs.hpp"
#include "support/scripted_capture.hpp"
#include "support/triton.hpp"
#include "text/strings.hpp"
#include "window_fixture.hpp"

namespace warpmeter::gui {
namespace {

using protocol::Task;
using test::says;

/// The real window on a scripted worker.
class ProgramWindow : public WindowFixture {
 protected:
  void show_window(const Result& result = test::captured_result(), bool waits = false) {
    worker.emplace(result, waits);
    qputenv("XDG_CACHE_HOME", worker->cache().c_str());
    window = std::make_unique<MainWindow>(std::vector{worker->path().string()});
    window->show();
  }

  void capture(const Result& result = test::captured_result()) {
    show_window(result);
    window->start_program({{"python bench.py"}, folder.path().string()});
    ASSERT_TRUE(is_measured());
  }

  void TearDown() override {
    WindowFixture::TearDown();
    if (cache.isEmpty()) {
      qunsetenv("XDG_CACHE_HOME");
    } else {
      qputenv("XDG_CACHE_HOME", cache);
    }
  }

  bool is_measured() {
    return eventually([&] { return session().origin() == Origin::measured && !session().busy(); });
  }

  std::ptrdiff_t requests(Task task) { return std::ranges::count(worker->tasks(), task); }

  /// Triggers the action, answers its question with a button or a text, and returns the question.
  std::string answer(QAction* action, const QString& reply) {
    std::string question;
    QTimer poll;
    QObject::connect(&poll, &QTimer::timeout, [&] {
      if (auto* box = window->findChild<QMessageBox*>()) {
        question = box->text().toStdString();
        box->findChild<QAbstractButton*>(reply)->click();
      } else if (auto* input = window->findChild<QInputDialog*>()) {
        input->setTextValue(reply);
        input->accept();
      }
    });
    poll.start(10);
    action->trigger();
    return question;
  }

  QAction* action(const QString& name) { return window->findChild<QAction*>(name); }

  QAction* regrouping(int row, const QString& text = {}) {
    QMenu* menu = find<QToolButton>("Regroup")->menu();
    emit menu->aboutToShow();
    if (text.isEmpty()) return menu->actions().at(row);
    const QList<QAction*> choices = menu->actions().at(row)->menu()->actions();
    return *std::ranges::find(choices, text, &QAction::text);
  }

  std::optional<test::ScriptedWorker> worker;
  QByteArray cache = qgetenv("XDG_CACHE_HOME");
};

TEST_F(ProgramWindow, TheDialogRunsAProgramWhoseOutputShowsUntilItIsStopped) {
  show_window(test::captured_result(), true);
  window->start({});
  ASSERT_TRUE(eventually([&] { return session().can_run(); }));
  action("Run a program…")->trigger();
  auto* dialog = find<QDialog>("Run a program");
  find<QPlainTextEdit>("Commands")->setPlainText("python bench.py\n\n./other 1");
  type("Kernel filter", "add(");
  dialog->accept();
  EXPECT_TRUE(says(label("Program problem"), {"no regular expression"}));
  photograph("program-dialog", dialog);
  type("Kernel filter", "add");
  type("Folder", qs(folder.path().string()));
  dialog->accept();

  ASSERT_TRUE(eventually([&] { return session().in_program(); }));
  EXPECT_EQ(worker->requests().at(0).experiment.parsed.program,
            (ProgramSpec{{"python bench.py", "./other 1"}, folder.path().string(), "add"}));
  EXPECT_EQ(find<QPlainTextEdit>("Program output")->toPlainText(), "step 1 [2J of 9");
  photograph("program-running");
  click("Stop and measure button");
  ASSERT_TRUE(is_measured());
  EXPECT_EQ(requests(Task::enough), 1);
  EXPECT_FALSE(find<QWidget>("Program output")->isVisible());
}

TEST_F(ProgramWindow, EveryViewWorksWithoutASource) {
  Result result = test::captured_result();
  result.variants[1].points[0].in_program = {.time_ns = 5e6, .managed = true};
  result.variants[2].points[0] = {
      .error = "It waits for the host.", .illegal = true, .in_program = InProgram{.time_ns = 77e3}};
  capture(result);
  EXPECT_FALSE(session().stale() || session().draft().problem());
  EXPECT_TRUE(says(line("Headline"), {"page migration"}));
  EXPECT_TRUE(says(label("Missing figures"), {"Not replayed. It waits for the host."}));
  click("Code layout");
  EXPECT_TRUE(says(find<QLabel>("Code note")->toolTip().toStdString(), {"-lineinfo"}));
  click("Compare layout");
  auto* tabs = find<QTabBar>("Views");
  for (int i = 0; i < tabs->count(); ++i) {
    tabs->setCurrentIndex(i);
    photograph("captured-" + tabs->tabText(i));
  }
  EXPECT_EQ(label("form_message"), "");

  session().open_result(session().state().result);
  EXPECT_EQ(session().draft().files().files.size(), 1) << "the script is the result's, and no file to save";
  EXPECT_FALSE(session().stale());
}

using GpuProgramWindow = ProgramWindow;

TEST_F(GpuProgramWindow, AScriptGivesNamedRivalsWithCheckedOutputs) {
  WARPMETER_NEEDS_GPU();
  if (!test::has_triton()) GTEST_SKIP() << "Triton is not installed";
  window = std::make_unique<MainWindow>(client::local_worker());
  window->show();
  window->start_program({{"python3 softmax.py"}, WARPMETER_TEST_DATA "/programs"});
  EXPECT_TRUE(eventually([&] { return !session().busy(); }));
  photograph("script");
  ASSERT_EQ(session().origin(), Origin::measured) << session().problem();
  EXPECT_EQ(plotted(0).size(), 4);
  EXPECT_TRUE(says(line("Headline"), {"“triton, short” is not comparable"}));
}

TEST_F(ProgramWindow, CommandsFromAFileAreShownBeforeTheyRun) {
  show_window();
  window->start(folder.put("theirs.toml", "[program]\ncommands = ['./a      <b>1']\n").string());
  ASSERT_TRUE(eventually([&] { return session().can_run(); }));
  session().run();
  EXPECT_TRUE(says(answer(action("Run"), "cancel"), {"./a '<b>1'", folder.path().filename().string()}));
  EXPECT_FALSE(session().busy());
  EXPECT_THAT(worker->tasks(), testing::IsEmpty());
  answer(action("Run"), "capture");
  ASSERT_TRUE(is_measured());
  action("Run")->trigger();
  ASSERT_TRUE(is_measured());
  EXPECT_EQ(requests(Task::capture), 1);
}

TEST_F(ProgramWindow, SavingKeepsTheCaptureUntilItIsDeleted) {
  capture();
  const std::filesystem::path kept = folder.path() / test::capture_name;
  session().draft().save_as(folder.path() / "mine.toml");
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(kept); }));
  EXPECT_TRUE(says(answer(action("Delete the capture…"), "delete"), {test::capture_name}));
  ASSERT_TRUE(eventually([&] { return !std::filesystem::exists(kept); }));
  session().draft().save();
  ASSERT_TRUE(eventually([&] { return !session().problem().empty(); }));
  EXPECT_TRUE(says(label("Banner"), {"saved, but not its capture", "is gone"}));
}

TEST_F(ProgramWindow, TheCachedCapturesGoOnlyOnceThatIsConfirmed) {
  capture();
  ASSERT_TRUE(find_capture(test::capture_name, {}));
  EXPECT_TRUE(says(answer(action("forget"), "cancel"), {"all cached captures on this machine"}));
  QTest::qWait(100);
  EXPECT_TRUE(find_capture(test::capture_name, {}));
  answer(action("forget"), "delete");
  EXPECT_TRUE(eventually([&] { return !find_capture(test::capture_name, {}); }));
}

TEST_F(ProgramWindow, ALoneSourceGetsItsExperimentWithItsFirstLessonStep) {
  show_window();
  session().draft().open_file(folder.put("k.cu", "__global__ void k() {}\nint main() {}\n"));
  session().look_for_gpus();
  session().capture();
  ASSERT_TRUE(is_measured());
  action("new_step")->trigger();
  click("Save step");
  const lesson::Course course = lesson::open_course(folder.path() / "k.toml");
  EXPECT_EQ(course.lesson.steps.size(), 1);
  EXPECT_FALSE(lesson::outdated(*course.recording, course.bundle));
}

TEST_F(ProgramWindow, ASaveJustBeforeClosingKeepsTheCaptureOfALoneSource) {
  show_window();
  session().draft().open_file(folder.put("k.cu", "__global__ void k() {}\nint main() {}\n"));
  session().look_for_gpus();
  session().capture();
  ASSERT_TRUE(is_measured());
  session().draft().save();
  window.reset();
  EXPECT_TRUE(contains(os::read_file(folder.path() / "k.toml"), test::capture_name));
  EXPECT_TRUE(std::filesystem::exists(folder.path() / test::capture_name / "launches"));
}

TEST_F(ProgramWindow, RegroupingNeedsNoRunAndGoesIntoTheExperiment) {
  capture(
      test::captured_result("[[group]]\nname = ''\nreason = 'They write the same buffer, and none feeds another.'\n"));
  EXPECT_TRUE(says(line("Group reason"), {"same buffer"}));
  photograph("rivals");
  const std::vector<double> times = plotted(0);
  choose("Baseline", "triton");
  answer(regrouping(3, "Rename…"), "eager");
  EXPECT_TRUE(says(line("Headline"), {"“eager” is", "slower than “triton”"}));
  EXPECT_THAT(plotted(0), testing::ElementsAre(times[1], times[0], times[2]));

  regrouping(0)->trigger();
  EXPECT_TRUE(says(line("Headline"), {"3 steps take"}));
  photograph("steps");
  answer(regrouping(4, "Move to a new group…"), "apart");
  EXPECT_TRUE(says(line("Headline"), {"2 steps take"}));

  const Experiment& experiment = session().draft().texts().parsed;
  EXPECT_EQ(experiment.variants.at(0).name, "triton");
  EXPECT_EQ(experiment.variants.at(2).group, "apart");
  EXPECT_EQ(group_named(experiment, "").kind, GroupKind::steps);
  EXPECT_TRUE(session().draft().modified());
  EXPECT_FALSE(session().stale());
  EXPECT_EQ(requests(Task::run), 1);
}

}  // namespace
}  // namespace warpmeter::gui
