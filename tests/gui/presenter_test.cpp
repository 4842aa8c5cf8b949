#include "presenter/presenter.hpp"

#include <QListWidget>
#include <QPointer>
#include <QProcess>

#include "library/library.hpp"
#include "presenter/slide_view.hpp"
#include "support/programs.hpp"
#include "window_fixture.hpp"

namespace warpmeter::gui {
namespace {

using test::says;

class Presenting : public WindowFixture {
 protected:
  void present() {
    click("Present lesson");
    presenter = find<Presenter>("Presenter");
    presenter->showNormal();
    presenter->resize(1280, 720);
    presenter->activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(presenter));
  }

  void leave() {
    key(Qt::Key_Escape);
    ASSERT_TRUE(eventually([&] { return presenter.isNull(); }));
  }

  void key(Qt::Key key, int times = 1) {
    while (times-- > 0) QTest::keyClick(presenter->focusWidget(), key);
  }

  void retype(const QString& text) {
    QTest::keyClick(presenter->focusWidget(), Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(presenter->focusWidget(), text);
    key(Qt::Key_Return);
  }

  void finish() {
    ASSERT_TRUE(session().busy()) << words();
    ASSERT_TRUE(eventually([&] { return !session().busy(); }));
  }

  SlideView& view() { return *find<SlideView>("Slide"); }
  std::string words() { return view().accessibleDescription().toStdString(); }
  void click_at(const QRectF& place) {
    QTest::mouseClick(&view(), Qt::LeftButton, {}, view().placement().map(place.center()).toPoint());
  }

  void keep_picture(const std::string& name) {
    if (qEnvironmentVariableIsSet("WARPMETER_SCREENSHOTS"))
      presenter->grab().save(qEnvironmentVariable("WARPMETER_SCREENSHOTS") + "/" + QString::fromStdString(name) +
                             ".png");
  }

  /// A copy of three-loops in a folder, with this lesson.
  std::string own_lesson(const std::string& text) {
    const Bundle& bundle = library::find("three-loops")->bundle;
    folder.put("mine.toml", bundle.toml.text);
    folder.put("loops.cu", bundle.sources.at(0).text);
    return folder.put("mine.lesson.toml", text);
  }

  QPointer<Presenter> presenter;
};

TEST_F(Presenting, GoesFromCodeToPredictionToChartsToWhy) {
  open();
  present();
  EXPECT_TRUE(says(words(), {"third loop", "Recorded on"}));
  key(Qt::Key_PageDown);
  EXPECT_EQ(presenter->stage(), Stage::code);
  key(Qt::Key_Space);
  EXPECT_TRUE(says(words(), {"Which loop is fastest?", "100 in body", "About the same"}));
  EXPECT_EQ(words().find("faster than"), std::string::npos);
  click_at(view().map().options.at(0));
  key(Qt::Key_Right);
  EXPECT_TRUE(says(words(), {"faster than", "The class picked “1 in body”. Answer: “100 in body”"}));
  key(Qt::Key_PageUp);
  key(Qt::Key_3);
  key(Qt::Key_9);
  click("Reveal");
  EXPECT_TRUE(says(words(), {"picked “100 in body”, and was right"}));
  click("Next");
  EXPECT_TRUE(says(words(), {"A thread makes 1,000,000 additions", "10,100"}));
  key(Qt::Key_Down, 3);
  EXPECT_EQ(presenter->step(), 1);
  EXPECT_EQ(words().find("The class picked"), std::string::npos);

  key(Qt::Key_B);
  EXPECT_TRUE(view().isHidden());
  key(Qt::Key_PageDown);
  EXPECT_EQ(presenter->stage(), Stage::reveal);
  key(Qt::Key_End);
  key(Qt::Key_Right);
  EXPECT_EQ(presenter->stage(), Stage::closing);
  key(Qt::Key_Home);
  key(Qt::Key_Left);
  EXPECT_EQ(presenter->stage(), Stage::opening);
  leave();
}

TEST_F(Presenting, WithoutAGpuPlaysTheRecordedSweepAndRunsNothing) {
  open("latency-hiding");
  present();
  key(Qt::Key_Right, 3);
  EXPECT_TRUE(says(words(), {"Recorded on", "threads = 128", "Answer: “4 chains”"}));
  key(Qt::Key_BracketLeft);
  key(Qt::Key_BracketRight, 5);
  EXPECT_TRUE(says(words(), {"threads = 1024", "Answer: About the same"}));
  key(Qt::Key_Right);
  EXPECT_TRUE(says(words(), {"The text expects"}));
  choose("Sweep point", "threads = 128");
  EXPECT_EQ(words().find("The text expects"), std::string::npos);
  for (const Qt::Key live : {Qt::Key_R, Qt::Key_E, Qt::Key_S}) {
    click("Why");
    key(live);
    EXPECT_TRUE(says(words(), {"Nothing can run live", "Recorded on"}));
  }
  keep_picture("no-gpu");
  EXPECT_FALSE(session().busy());
  EXPECT_FALSE(find<QLineEdit>("Block size")->isEnabled());
}

TEST_F(Presenting, EverySlideOfEveryLessonFitsInLargeType) {
  open();
  for (const library::Entry& entry : library::entries()) {
    if (!entry.lesson) continue;
    session().open_builtin(entry.name);
    present();
    for (int slide = 100; !HasFatalFailure(); ++slide) {
      EXPECT_GE(view().map().tightest_fit, 0.6) << entry.name << ":\n" << words();
      keep_picture(entry.name + "-" + std::to_string(slide));
      if (presenter->stage() == Stage::closing) break;
      key(Qt::Key_PageDown);
    }
    leave();
  }
}

// The worker is made to claim a GPU and to compile in place of running, which leaves the teacher's side as it is.
TEST_F(Presenting, SendsTheTeachersChangesThroughTheSessionAndTakesThemBack) {
  const std::string script = R"(sed -u 's/"task":"run"/"task":"inspect"/' | CUDA_VISIBLE_DEVICES=-1 "$0" | )"
                             R"(sed -u 's/"cannot_run":"[^"]*"/"cannot_run":null/')";
  window = std::make_unique<MainWindow>(std::vector<std::string>{"sh", "-c", script, client::local_worker().front()});
  window->show();
  window->start("three-loops");
  ASSERT_TRUE(eventually([&] { return session().can_run(); }));
  present();
  key(Qt::Key_Right, 3);
  key(Qt::Key_S);
  retype("256");
  EXPECT_EQ(session().options().block, "256");
  EXPECT_TRUE(says(words(), {"Recorded on", "before the last edit", "Esc stops the run", "faster than"}));
  keep_picture("changed-block");
  finish();
  EXPECT_EQ(words().find("Recorded on"), std::string::npos);

  key(Qt::Key_E);
  EXPECT_EQ(presenter->stage(), Stage::code);
  QTest::keyClicks(presenter->focusWidget(), " dropped");
  keep_picture("editing");
  key(Qt::Key_Escape);
  EXPECT_FALSE(session().draft().modified());
  click_at(view().map().lines.at(3));
  key(Qt::Key_Down);
  retype("nonsense;");
  EXPECT_TRUE(says(session().draft().text("loops.cu"), {"v += 1) {\nnonsense;\n  }"}));
  finish();
  EXPECT_TRUE(says(words(), {"does not compile", "nonsense"}));
  keep_picture("compile-error");

  key(Qt::Key_0);
  EXPECT_FALSE(session().draft().modified());
  EXPECT_EQ(session().options().block, std::nullopt);
  EXPECT_TRUE(says(words(), {"Recorded on"}));
  EXPECT_EQ(words().find("before the last edit"), std::string::npos);
  leave();
}

TEST_F(Presenting, OpensATeachersOwnLessonThatHasNotBeenMeasured) {
  open(own_lesson("[[step]]\ntitle = '<b>Mine'\nquestion = 'Q?'\ncode = 'void add('\nwhy = 'In {time[1 in body]}.'"));
  present();
  key(Qt::Key_Right, 3);
  keep_picture("unmeasured");
  key(Qt::Key_Right);
  EXPECT_TRUE(says(words(), {"Not measured", "<b>Mine", "In (unavailable)."}));
  session().open_builtin("reduction");
  EXPECT_TRUE(eventually([&] { return presenter.isNull(); }));
}

TEST_F(Presenting, TheLibraryShowsEveryLessonOnASmallScreenAndFolds) {
  open();
  window->resize(1280, 720);
  auto* list = find<QListWidget>("Library");
  const QListWidgetItem* last = list->findItems("The memory hierarchy", Qt::MatchExactly).at(0);
  photograph("library");
  EXPECT_TRUE(list->viewport()->rect().contains(list->visualItemRect(last)));
  const QListWidgetItem* section = list->findItems("LESSONS", Qt::MatchExactly).at(0);
  QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualItemRect(section).center());
  EXPECT_TRUE(last->isHidden());
  EXPECT_FALSE(list->item(1)->isHidden());
  EXPECT_EQ(session().builtin(), "three-loops");
  list->setCurrentRow(list->row(section), QItemSelectionModel::NoUpdate);
  QTest::keyClick(list, Qt::Key_Return);
  EXPECT_FALSE(last->isHidden());
}

test::Printed desktop(const QStringList& arguments) {
  QProcess process;
  process.setProcessChannelMode(QProcess::MergedChannels);
  process.start(
      "env", QStringList{"-u", "DISPLAY", "-u", "QT_QPA_PLATFORM", QString(WARPMETER_BIN) + "/warpmeter"} + arguments);
  process.waitForFinished(120000);
  return {process.exitCode(), process.readAll().toStdString()};
}

TEST_F(Presenting, WritesHandoutsWithoutADisplay) {
  const QString path = QString::fromStdString(folder.path() / "handout.pdf");
  const auto pages = [&] {
    return QByteArray::fromStdString(os::read_file(path.toStdString())).count("/Type /Page\n");
  };
  EXPECT_EQ(desktop({"--handout", path, "reduction"}).text, "");
  EXPECT_GE(pages(), 2);
  const auto without = os::read_file(path.toStdString()).size();
  EXPECT_EQ(desktop({"--handout", path, "--answers", "reduction"}).text, "");
  EXPECT_GT(os::read_file(path.toStdString()).size(), without);

  EXPECT_TRUE(says(desktop({"--handout", path + ".txt", "reduction"}).text, {"in .pdf"}));
  const std::string step = "[[step]]\ntitle = 'T'\nquestion = 'Q'\n";
  const test::Printed bad =
      desktop({"--handout", path, QString::fromStdString(own_lesson(step + "why = '{time[x]}'"))});
  EXPECT_EQ(bad.status, 2);
  EXPECT_TRUE(says(bad.text, {"mine.lesson.toml:4:", "no variant “x”"}));
  const QString wrong = QString::fromStdString(own_lesson(step + "why = 'W'\nclaims = 'blocks[1 in body] >= 9'"));
  EXPECT_TRUE(says(desktop({"--handout", path, wrong}).text, {"no recording", "--json mine.json"}));
  folder.put("mine.json", os::read_file(WARPMETER_TEST_DATA "/../../resources/recordings/three-loops.json"));
  EXPECT_TRUE(says(desktop({"--handout", path, wrong}).text, {"Step 1", "here that is 8."}));
}

class GpuPresenting : public Presenting {
 protected:
  void SetUp() override {
    WARPMETER_NEEDS_GPU();
    open("three-loops", true);
    present();
  }
};

TEST_F(GpuPresenting, RunsAnotherBlockSizeAndAChangedLineLive) {
  key(Qt::Key_Right, 3);
  key(Qt::Key_S);
  retype("256");
  EXPECT_TRUE(says(words(), {"Recorded on", "before the last edit"}));
  keep_picture("live-1");
  finish();
  EXPECT_TRUE(says(words(), {"Measured live on", "block 256"}));
  keep_picture("live-2");

  key(Qt::Key_E);
  keep_picture("live-3");
  retype("  for (v = 0; v < Limit / 2; v += 1) {");
  finish();
  click("Why");
  EXPECT_TRUE(says(words(), {"A thread makes 500,000 additions"}));

  key(Qt::Key_0);
  click("Reveal");
  EXPECT_TRUE(says(words(), {"Recorded on", "block 100"}));
  EXPECT_EQ(words().find("before the last edit"), std::string::npos);
  EXPECT_FALSE(session().draft().modified());

  key(Qt::Key_S);
  retype("many");
  finish();
  EXPECT_TRUE(says(words(), {"many", "before the last edit"}));
  keep_picture("live-5");
  key(Qt::Key_0);
  key(Qt::Key_R);
  key(Qt::Key_Escape);
  finish();
  EXPECT_TRUE(says(words(), {"Recorded on", "The run was stopped"}));
  leave();
}

}  // namespace
}  // namespace warpmeter::gui
