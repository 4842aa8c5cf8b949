#include <Qsci/qsciscintilla.h>

#include "support/programs.hpp"
#include "sweep/sweep_chart.hpp"
#include "window_fixture.hpp"

namespace warpmeter::gui {
namespace {

using test::says;

class GpuWindow : public WindowFixture {
 protected:
  void SetUp() override {
    WARPMETER_NEEDS_GPU();
    open("three-loops", true);
  }

  void finish() {
    ASSERT_TRUE(session().busy()) << session().problem() << (session().can_run() ? "" : " Run is disabled.")
                                  << (window->isActiveWindow() ? ""
                                                               : " The window is not active, so it gets no shortcuts.");
    ASSERT_TRUE(eventually([&] { return !session().busy(); }));
  }

  void replace_in_source(const QString& from, const QString& to) {
    press("Ctrl+2");
    auto* editor = find<QsciScintilla>("editor:loops.cu");
    ASSERT_TRUE(editor->findFirst(from, false, true, false, true));
    QTest::keyClicks(editor, to);
  }
};

TEST_F(GpuWindow, ATypedBlockSizeIsMeasuredAndCharted) {
  const std::vector<double> recorded = plotted(1);
  bool times_came_first = false;
  QObject::connect(&session(), &Session::state_changed, window.get(),
                   [&] { times_came_first = times_came_first || (plotted(0)[0] > 0 && plotted(1)[0] == 0); });
  type("Block", "256");
  click("Run button");
  finish();
  EXPECT_TRUE(times_came_first);
  EXPECT_TRUE(says(line("Status"), {"Measured on this GPU", "counters on"}));
  EXPECT_TRUE(says(line("Conditions"), {"grid 8 × block 256"}));
  const explain::Comparison comparison = session().state().comparison();
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(plotted(0)[i], comparison.rows[i].figures.time_ns->value);
    // Eight warps a block, where the recording's 100 threads made four.
    EXPECT_NEAR(plotted(1)[i] / recorded[i], 2, 0.01);
  }
  EXPECT_NEAR(plotted(2)[0] * plotted(0)[0] * 1e-9, 8 * 256 * 1e6, 1);
  photograph("window");
}

TEST_F(GpuWindow, AnEditIsRunAndItsStallsAreSampled) {
  replace_in_source("i < Times", "i < 2 * Times");
  press("F5");
  finish();
  // The shortest trip is now three additions, a compare and a branch.
  EXPECT_NEAR(plotted(1)[0], 32 * 5 * 1e6 / 3, 1000);
  EXPECT_FALSE(session().stale());

  press("Ctrl+1");
  QTest::qWait(50);
  click("Sample stalls");
  finish();
  EXPECT_FALSE(session().state().result->variants[0].points[0].stalls.value().empty());
  photograph("stalls");
}

TEST_F(GpuWindow, CancelEndsALongKernelAndTheNextRunWorks) {
  replace_in_source("last_value = v;", "for (long long t = clock64(); clock64() - t < 35e9;);");
  press("F5");
  ASSERT_TRUE(eventually([&] { return line("Status").starts_with("Timing"); }));
  QTest::qWait(300);
  photograph("running");
  click("Cancel button");
  finish();
  EXPECT_TRUE(says(label("Banner"), {"Cancelled"}));
  session().open_builtin("three-loops");
  press("F9");
  press("F5");
  finish();
  EXPECT_GT(plotted(0)[0], 0);
  EXPECT_GT(plotted(1)[0], 100 * plotted(1)[2]);
  EXPECT_TRUE(says(label("Missing figures"), {"Counts are of PTX", "Switch them on"}));
  photograph("ptx");
}

TEST_F(GpuWindow, AGuessIsCorrectedFromItsRunAndTheEditorFollows) {
  open(folder
           .put("k.cu", R"(__global__ void k(float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i + int(sqrtf(i) * sqrtf(i))] = 1;
})")
           .string(),
       true);
  ASSERT_TRUE(eventually([&] { return says(session().draft().toml().text, {"# guess"}) && !session().busy(); }));
  const std::string guessed = session().draft().toml().text;
  press("F5");
  finish();
  EXPECT_NE(session().draft().toml().text, guessed);
  EXPECT_FALSE(session().stale() || has_failure(*session().state().result));
  EXPECT_TRUE(says(label("Banner"), {"reached outside “out”"}));
}

TEST_F(GpuWindow, CutsArriveAfterTheTimes) {
  open("transpose", true);
  bool times_came_first = false;
  QObject::connect(&session(), &Session::state_changed, window.get(), [&] {
    const Point& point = session().state().result->variants[0].points[0];
    times_came_first = times_came_first || (point.timing && !point.cuts);
  });
  press("F5");
  finish();
  EXPECT_TRUE(times_came_first);
  EXPECT_TRUE(eventually([&] { return find<QWidget>("Waterfall")->isVisible(); }));
  press("Shift+F9");
  press("F5");
  finish();
  EXPECT_TRUE(eventually([&] { return !find<QWidget>("Waterfall")->isVisible(); }));
}

TEST_F(GpuWindow, ATwoAxisSweepRunsFromTheDialog) {
  session().set_choices({.hidden = {{"fair", "1 a trip"}, {"fair", "10 a trip"}}});
  click("Sweep… button");
  choose("Second axis", "grid");
  type("Second axis values", "1, 8, 132");
  type("First axis values", "32, 128, 512, 2048\r");
  finish();
  ASSERT_EQ(session().state().result->variants.size(), 6);
  QTest::qWait(50);
  auto* chart = find<SweepChart>("Sweep chart");
  QTest::mouseClick(chart, Qt::LeftButton, {}, chart->position_of(8));
  EXPECT_TRUE(says(line("Conditions"), {"grid 132 × block 512"}));
  EXPECT_GT(plotted(2)[0], 0);
  EXPECT_TRUE(session().state().result->variants[0].points[11].illegal);
  photograph("sweep");
  click("Run this point alone");
  finish();
  EXPECT_TRUE(session().state().result->axes.empty());
  EXPECT_EQ(find<QLineEdit>("Block")->text(), "512");
}

}  // namespace
}  // namespace warpmeter::gui
