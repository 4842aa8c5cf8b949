#include <Qsci/qsciscintilla.h>

#include <QClipboard>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QShortcut>
#include <QSvgRenderer>
#include <QXmlStreamReader>

#include "export/export_dialog.hpp"
#include "library/library.hpp"
#include "os/process.hpp"
#include "report/html.hpp"
#include "report/json.hpp"
#include "sweep/sweep_chart.hpp"
#include "window/sweep_dialog.hpp"
#include "window_fixture.hpp"

namespace warpmeter::gui {
namespace {

using test::says;
using Window = WindowFixture;

void click_item(QListWidget* list, int row, int x) {
  QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, {x, list->visualItemRect(list->item(row)).center().y()});
}

std::string text_in_svg(const std::filesystem::path& path) {
  QXmlStreamReader reader(QByteArray::fromStdString(os::read_file(path)));
  QString text;
  while (!reader.atEnd()) text += reader.readNext() == QXmlStreamReader::Characters ? reader.text() : QStringView();
  return reader.hasError() ? reader.errorString().toStdString() : text.toStdString();
}

TEST_F(Window, WithoutAGpuShowsARecordingAndSaysWhyRunIsOff) {
  open();
  EXPECT_TRUE(says(label("Banner"), {"Recorded on NVIDIA", "Run is off", "driver"}));
  EXPECT_FALSE(find<QAbstractButton>("Run button")->isEnabled());
  EXPECT_EQ(find<QLineEdit>("Block")->text(), "100");
  EXPECT_TRUE(says(line("Headline"), {"“100 in body”", "faster"}));
  EXPECT_EQ(plotted(1), (std::vector<double>{64000192, 3782048, 329792}));
  const explain::Figures figures = session().state().comparison().rows[2].figures;
  EXPECT_EQ(plotted(0)[2], figures.time_ns->value);
  EXPECT_EQ(plotted(2)[2], figures.ops->per_second);
}

TEST_F(Window, TheLibraryGroupsTicksAndBaselineSteerTheCharts) {
  open();
  click_item(find<QListWidget>("Library"), 4, 40);
  press("Ctrl+G");
  EXPECT_EQ(session().state().group, "fair: results kept");
  ASSERT_EQ(plotted(0).size(), 4);
  click_item(find<QListWidget>("Variants shown"), 0, 10);
  ASSERT_EQ(plotted(0).size(), 3);
  choose("Baseline", "both");
  choose("Scale", "Relative to baseline");
  EXPECT_TRUE(says(line("Headline"), {"“both, integers” is", "slower than “both”"}));
  EXPECT_DOUBLE_EQ(plotted(0)[1], 1);
  const std::vector<double> linear = plotted(0);
  click("Logarithmic");
  EXPECT_EQ(plotted(0), linear);
  EXPECT_EQ(find<ComparisonChart>("Comparison charts")->graphCount(), 9);
}

TEST_F(Window, ANewLaunchMakesTheFiguresStaleUntilItIsTakenBack) {
  open();
  type("Block", "32x8");
  EXPECT_EQ(session().options().block, "32x8");
  EXPECT_TRUE(says(label("Banner"), {"Stale"}));
  press("Ctrl+0");
  EXPECT_FALSE(session().stale());
}

TEST_F(Window, CompilingOrSavingAnUnchangedExperimentKeepsItsFigures) {
  open();
  press("F7");
  ASSERT_TRUE(session().busy() && eventually([&] { return !session().busy(); }));
  session().draft().save_as(folder.path() / "mine.toml");
  EXPECT_EQ(session().origin(), Origin::recorded);
  EXPECT_FALSE(session().stale());
}

TEST_F(Window, HoveringGivesExactValuesAndTheSamples) {
  open();
  auto* chart = find<ComparisonChart>("Comparison charts");
  QHelpEvent hover(QEvent::ToolTip, {300, 40}, chart->mapToGlobal(QPoint(300, 40)));
  QApplication::sendEvent(chart, &hover);
  EXPECT_TRUE(says(QToolTip::text().toStdString(), {"64,000,192", "samples", "95% interval"}));
  QToolTip::hideText();
}

TEST_F(Window, LiveModeCompilesTheLatestEditAndDropsTheEarlierOne) {
  open();
  press("Ctrl+2");
  click("Live button");
  auto* editor = find<QsciScintilla>("editor:loops.cu");
  QTest::keyClicks(editor, "oops ");
  EXPECT_TRUE(session().stale());
  ASSERT_TRUE(eventually([&] { return session().busy(); }));
  bool saw_failure = false;
  QObject::connect(&session(), &Session::state_changed, editor,
                   [&] { saw_failure = saw_failure || has_failure(*session().state().result); });
  editor->setCursorPosition(0, 0);
  QTest::keyClicks(editor, "int ");
  editor->setCursorPosition(0, 8);
  QTest::keyClicks(editor, "();");
  press("F7");
  ASSERT_TRUE(eventually([&] { return !session().busy() && !session().stale(); }));
  EXPECT_FALSE(saw_failure);
  EXPECT_EQ(session().origin(), Origin::compiled);
  EXPECT_EQ(plotted(1).at(2) - plotted(1).at(0), 99);
}

TEST_F(Window, AnotherArchitectureIsCompiledFromTheResultOnShow) {
  open();
  ResultPtr compiled;
  QObject::connect(&session(), &Session::compiled_for, window.get(),
                   [&](const QString&, const ResultPtr& result) { compiled = result; });
  session().compile_for("sm_80");
  ASSERT_TRUE(eventually([&] { return compiled != nullptr; }));
  EXPECT_EQ(compiled->variants[0].code->arch, "sm_80");
  EXPECT_EQ(compiled->variants[0].code->instructions.back().opcode, "EXIT");
  EXPECT_EQ(session().origin(), Origin::recorded);
}

TEST_F(Window, ACompileErrorIsShownWithItsLine) {
  open(folder.put("bad.cu", "__global__ void k() {\n  oops;\n}\n").string());
  EXPECT_TRUE(says(label("Missing figures"), {"bad.cu(2)", "oops"}));
  press("Ctrl+8");
  EXPECT_TRUE(says(find<QPlainTextEdit>("Build log")->toPlainText().toStdString(), {"oops"}));
}

TEST_F(Window, ADamagedResultIsRefusedAndTheOldOneStays) {
  open(folder.put("cut.json", R"({"format": 1, "vari)").string());
  EXPECT_TRUE(says(label("Banner"), {"cut.json", "cut short"}));
  EXPECT_EQ(plotted(0).size(), 3);
}

TEST_F(Window, ClickingASweepShowsThatPointInTheCharts) {
  open(WARPMETER_TEST_DATA "/sweep.json");
  press("Ctrl+3");
  QTest::qWait(50);
  auto* chart = find<SweepChart>("Sweep chart");
  QTest::mouseClick(chart, Qt::LeftButton, {}, chart->position_of(19));
  EXPECT_TRUE(says(line("Conditions"), {"grid 4224 × block 256"}));
  EXPECT_EQ(plotted(0)[1], session().state().comparison().rows[1].figures.time_ns->value);
  choose("Sweep layout", "Lines over block");
  QTest::qWait(50);
  EXPECT_TRUE(chart->axisRect(1)->visible());
  QTest::mouseClick(chart, Qt::LeftButton, {}, chart->position_of(35));
  EXPECT_TRUE(says(label("Missing figures"), {"2048 threads"}));
}

TEST_F(Window, TheSweepDialogStaysOpenOverBadValues) {
  open();
  auto* dialog = new SweepDialog(library::find("three-loops")->bundle.parsed, {.block = "64"}, window.get());
  RunOptions chosen;
  QObject::connect(dialog, &SweepDialog::chosen, dialog, [&](const RunOptions& options) { chosen = options; });
  dialog->show();
  type("First axis values", "64, many\r");
  EXPECT_TRUE(says(label("Sweep problem"), {"“many”"}));
  choose("Second axis", "grid");
  type("First axis values", "32..128\r");
  ASSERT_EQ(chosen.sweeps.size(), 2);
  EXPECT_EQ(chosen.sweeps[0].values, (std::vector<Expression>{"32", "64", "128"}));
  EXPECT_FALSE(chosen.block);
}

TEST_F(Window, ExportsEveryFormatWithNamesAsText) {
  Result result = library::recording("three-loops").value();
  result.variants[2].name = "tile<1> & <b>a|b";
  open();
  session().open_result(std::make_shared<const Result>(result));
  press("Ctrl+Shift+E");
  auto* dialog = window->findChild<ExportDialog*>();
  ASSERT_NE(dialog, nullptr);
  const auto saved = [&](const char* name) {
    dialog->save(QString::fromStdString(folder.path() / name));
    return folder.path() / name;
  };
  EXPECT_EQ(QImage(saved("f.png").c_str()).size(), QSize(2560, 1440));
  EXPECT_TRUE(says(text_in_svg(saved("f.svg")),
                   {"“tile<1> & <b>a|b” is", "NVIDIA", "grid 8 × block 100", "CUDA 13", "Throughput"}));
  EXPECT_TRUE(os::read_file(saved("f.html")) == report::result_html(result, 0, {}));
  EXPECT_TRUE(os::read_file(saved("f.pdf")).starts_with("%PDF"));
  EXPECT_TRUE(says(os::read_file(saved("f.csv")), {"time_ns", "tile<1> & <b>a|b"}));
  EXPECT_TRUE(os::read_file(saved("f.json")) == report::result_json(result));
  choose("Chart", "time");
  choose("Size", "paper");
  choose("Theme", "dark");
  EXPECT_EQ(text_in_svg(saved("alone.svg")).find("Throughput"), std::string::npos);
  click("Copy figure");
  EXPECT_EQ(QApplication::clipboard()->image().width(), 1800);
  EXPECT_EQ(QApplication::clipboard()->image().pixelColor(1, 1), dark_theme().background);
  click("Copy Markdown");
  EXPECT_TRUE(says(QApplication::clipboard()->text().toStdString(), {R"(tile\<1\> \& \<b\>a\|b)"}));
  saved("missing/f.png");
  EXPECT_TRUE(says(label("Export outcome"), {"Cannot write"}));
}

TEST_F(Window, AnSvgLooksLikeThePngWithoutItsFont) {
  open("transpose");
  const Figure figure(session().state(), comparison_subjects({}).front(), FigureSize::slide, light_theme());
  figure.save(folder.path() / "f.svg");
  QSvgRenderer renderer(
      QByteArray::fromStdString(os::read_file(folder.path() / "f.svg")).replace("Inter", "monospace"));
  const QImage wanted = figure.image();
  QImage drawn(wanted.size(), wanted.format());
  QPainter painter(&drawn);
  renderer.render(&painter);
  int ink = 0;
  int apart = 0;
  // The heading, which is all text.
  for (int y = 0; y < 260; ++y) {
    for (int x = 0; x < wanted.width(); ++x) {
      ink += static_cast<int>(qGray(wanted.pixel(x, y)) < 128);
      apart += static_cast<int>(std::abs(qGray(wanted.pixel(x, y)) - qGray(drawn.pixel(x, y))) > 160);
    }
  }
  EXPECT_LT(apart, ink / 5);
}

TEST_F(Window, RemembersItsThemeAndLayout) {
  open();
  press("F12");
  press("Ctrl+5");
  window->close();
  apply_theme(light_theme());
  open();
  EXPECT_TRUE(current_theme().dark);
  EXPECT_TRUE(find<QWidget>("Counters view")->isVisible());
}

TEST_F(Window, EveryControlHasAnAccessibleNameAndNoShortcutIsTakenTwice) {
  open();
  for (const QComboBox* box : window->findChildren<QComboBox*>()) EXPECT_FALSE(box->accessibleName().isEmpty());
  QStringList keys;
  for (const QAction* action : window->findChildren<QAction*>()) {
    if (!action->shortcut().isEmpty() && action->shortcutContext() == Qt::WindowShortcut)
      keys << action->shortcut().toString();
  }
  for (const QShortcut* shortcut : window->findChildren<QShortcut*>()) {
    if (shortcut->context() == Qt::WindowShortcut) keys << shortcut->key().toString();
  }
  EXPECT_GT(keys.size(), 25);
  EXPECT_EQ(keys.removeDuplicates(), 0);
}

TEST_F(Window, TheProgramExportsWithoutADisplay) {
  const auto exported = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {(os::program_folder() / "warpmeter").string(), "--export"});
    return os::run({.arguments = arguments, .folder = folder.path(), .environment = {"DISPLAY=", "QT_QPA_PLATFORM="}},
                   std::chrono::minutes(1));
  };
  EXPECT_TRUE(exported({"f.svg", "conditional-atomic", "--chart", "sweep"}).exit.ok());
  EXPECT_TRUE(says(text_in_svg(folder.path() / "f.svg"), {"1056", "threads"}));
  const os::Finished refused = exported({"f.gif", "three-loops"});
  EXPECT_EQ(refused.exit.code, 2);
  EXPECT_TRUE(says(refused.output, {".png, .svg or .pdf"}));
}

}  // namespace
}  // namespace warpmeter::gui
