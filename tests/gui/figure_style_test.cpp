#include <QAbstractSpinBox>
#include <QClipboard>
#include <QListWidget>

#include "comparison/waterfall_chart.hpp"
#include "explain/wording.hpp"
#include "export/export_dialog.hpp"
#include "export/styling.hpp"
#include "formats/result_file.hpp"
#include "library/library.hpp"
#include "os/process.hpp"
#include "report/json.hpp"
#include "text/strings.hpp"
#include "window_fixture.hpp"

namespace warpmeter::gui {
namespace {

using test::says;

class StyledFigure : public WindowFixture {
 protected:
  void open_dialog() {
    press("Ctrl+Shift+E");
    dialog = window->findChild<ExportDialog*>();
    ASSERT_NE(dialog, nullptr);
    list = find<QListWidget>("Figure variants");
  }

  void relabel(int row, const QString& label) {
    list->setCurrentRow(row);
    QTest::keyClick(list, Qt::Key_F2);
    auto* field = list->findChildren<QLineEdit*>().back();
    QTest::keyClicks(field, label);
    QTest::keyClick(field, Qt::Key_Return);
    QTest::qWait(20);
  }

  void type_number(const QString& name, const QString& text) {
    auto* box = find<QAbstractSpinBox>(name);
    box->selectAll();
    QTest::keyClicks(box, text + "\r");
  }

  std::string saved(const char* name) {
    dialog->save(QString::fromStdString(folder.path() / name));
    return os::read_file(folder.path() / name);
  }

  ExportDialog* dialog = nullptr;
  QListWidget* list = nullptr;
};

TEST_F(StyledFigure, EditsReachThePreviewTheExperimentAndTheExportCommand) {
  open("transpose");
  open_dialog();
  const QImage before = find<QLabel>("Preview")->pixmap().toImage();
  type("Figure title", "Figure 3");
  relabel(2, "padded");
  click("figure_up");
  click("figure_up");
  list->setCurrentRow(3);
  QTest::keyClick(list, Qt::Key_Space);
  click("instructions panel");
  type_number("Figure width", "1000");
  type_number("Font size", "15");
  click("Grey");
  EXPECT_NE(find<QLabel>("Preview")->pixmap().toImage(), before);
  EXPECT_LE(dialog->height(), 680);
  photograph("export", dialog);

  const std::string svg = saved("f.svg");
  EXPECT_TRUE(says(svg, {"Figure 3", "“padded” is 6.", "faster than “direct”", "Throughput"}));
  EXPECT_LT(svg.find(">padded<"), svg.find(">direct<"));
  EXPECT_FALSE(contains(svg, ">plain copy<") || contains(svg, "Instructions executed"));
  click("Copy figure");
  EXPECT_EQ(QApplication::clipboard()->image().size(), QSize(2000, 1440));
  EXPECT_TRUE(QApplication::clipboard()->image().allGray());

  saved("r.json");
  const os::Finished exported =
      os::run({.arguments = {(os::program_folder() / "warpmeter").string(), "--export", "cli.svg", "r.json"},
               .folder = folder.path()},
              std::chrono::minutes(1));
  ASSERT_TRUE(exported.exit.ok()) << exported.output;
  EXPECT_TRUE(says(os::read_file(folder.path() / "cli.svg"), {"Figure 3", ">padded<", "0 0 1000 720"}));

  click("Close");
  EXPECT_TRUE(says(session().draft().toml().text, {"[figure]", "\"padded\"", "grey = true"}));
  EXPECT_FALSE(session().stale());
  EXPECT_TRUE(says(line("Headline"), {"tile 33 wide"})) << "a label is the figure's alone";
}

TEST_F(StyledFigure, WhatCannotBeDrawnIsExplainedAndResetLeavesTheExperimentUnchanged) {
  open();
  open_dialog();
  relabel(1, "1 in body");
  EXPECT_TRUE(says(label("Preview"), {"Two variants", "“1 in body”"}));
  click("Reset the figure");
  type_number("Figure height", "240");
  EXPECT_TRUE(says(label("Preview"), {"no room", "higher"}));
  click("Copy figure");
  EXPECT_TRUE(says(label("Export outcome"), {"no room"}));
  click("Reset the figure");
  click("Close");
  EXPECT_FALSE(session().draft().modified());
}

TEST_F(StyledFigure, PanelsKeepTheirOrderAndTheLastOneStays) {
  using enum FigureStyle::Panel;
  open("transpose");
  session().set_figure_style({.panels = {throughput, time}});
  open_dialog();
  type("Figure title", "Figure 3");
  click("Close");
  EXPECT_EQ(figure_style_of(session().draft().toml()).panels, (std::vector{throughput, time}));
  open_dialog();
  click("throughput panel");
  click("time panel");
  click("Close");
  EXPECT_EQ(figure_style_of(session().draft().toml()).panels, std::vector{time});
}

TEST_F(StyledFigure, AFindingEndsWithAWholeSentence) {
  const ViewState state{std::make_shared<const Result>(library::open_result("gemm-ladder"))};
  Figure(state, comparison_subjects({}).front(), FigureSize::paper, light_theme()).save(folder.path() / "f.svg");
  const std::string svg = os::read_file(folder.path() / "f.svg");
  EXPECT_TRUE(says(svg, {"It moves more data"}));
  EXPECT_FALSE(contains(svg, "…"));
}

TEST_F(StyledFigure, TheCommandRefusesALineThatItCannotDrawAndAFigureOfNothing) {
  const auto exported = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {(os::program_folder() / "warpmeter").string(), "--export", "f.svg"});
    const os::Finished finished = os::run({.arguments = arguments, .folder = folder.path()}, std::chrono::minutes(1));
    return finished.exit.ok() ? "drawn" : finished.output;
  };
  EXPECT_EQ(exported({"transpose", "--chart", "banks", "--line", "17"}), "drawn");
  EXPECT_TRUE(says(exported({"transpose", "--chart", "banks", "--line", "999"}), {"line 999", "another line"}));
  EXPECT_TRUE(says(exported({"transpose", "--chart", "time", "--line", "17"}), {"--chart sectors"}));
  const FigureStyle none{.hidden = {"direct", "tile 32 wide", "tile 33 wide", "plain copy"}};
  folder.put("r.json", report::result_json(*with_figure_style(library::open_result("transpose"), none)));
  EXPECT_TRUE(says(exported({"r.json"}), {"hides every variant"}));
}

TEST_F(StyledFigure, NoStyleRemovesTheMarkOfAWrongOutput) {
  const Result result = load_result(WARPMETER_TEST_DATA "/recorded/outputs-wrong.json");
  ViewState state{std::make_shared<const Result>(result), groups_of(result).front()};
  const explain::Comparison comparison = state.comparison();
  const std::string wrong = explain::first_wrong(comparison)->variant->name;
  FigureStyle style{.title = "All is well",
                    .labels = {{wrong, "ours"}},
                    .order = {wrong},
                    .panels = {FigureStyle::Panel::throughput},
                    .grey = true};
  for (const Variant& variant : result.variants) {
    if (variant.name != wrong) style.hidden.push_back(variant.name);
  }
  state.result = with_figure_style(result, style);
  Figure(state, comparison_subjects({}).front(), FigureSize::paper, light_theme()).save(folder.path() / "f.svg");
  EXPECT_TRUE(says(os::read_file(folder.path() / "f.svg"), {">ours<", ">output differs<"}));
}

TEST_F(StyledFigure, LabelsChangeNoFigureOfAWaterfall) {
  const auto result = std::make_shared<const Result>(library::recording("transpose").value());
  const ViewState state{result, groups_of(*result).front()};
  const auto values = [](const ViewState& each) {
    std::vector<std::string> all;
    for (const sheets::WaterfallBar& bar : WaterfallChart::sheet_of(each).bars) all.push_back(bar.value);
    return all;
  };
  EXPECT_EQ(values(styled(state, {.labels = {{"direct", "tile 32 wide"}, {"tile 32 wide", "direct"}}})), values(state));
  EXPECT_GT(values(state).size(), 3);
}

}  // namespace
}  // namespace warpmeter::gui
