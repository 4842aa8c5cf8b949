#include "editor/code_editor.hpp"
#include "window_fixture.hpp"

namespace warpmeter::gui {
namespace {

using WaterfallWindow = WindowFixture;

TEST_F(WaterfallWindow, ItStandsUnderTheChartsAndItsCostsAtTheirLines) {
  open(WARPMETER_TEST_DATA "/recorded/cuts/21-particles.json");
  ASSERT_TRUE(eventually([&] { return find<QWidget>("Waterfall")->isVisible(); }));
  press("Ctrl+2");
  auto* editor = find<CodeEditor>("editor:21-particles.cu");
  ASSERT_TRUE(eventually([&] { return editor->diagnostics().size() == 2; }));
  EXPECT_TRUE(test::says(editor->annotation(3).toStdString(), {"Math functions: 1", "µs of “a”, measured"}));
  EXPECT_TRUE(editor->annotation(10).startsWith("Scattered accesses"));
  EXPECT_FALSE(find<QWidget>("next_problem")->isVisible());
  photograph("waterfall");

  open(WARPMETER_TEST_DATA "/recorded/case-07.json");
  EXPECT_TRUE(eventually([&] { return !find<QWidget>("Waterfall")->isVisible(); }));
}

}  // namespace
}  // namespace warpmeter::gui
