#include <Qsci/qscilexercpp.h>

#include "edit_fixture.hpp"
#include "text/strings.hpp"

namespace warpmeter::gui {
namespace {

/// QScintilla 2.14's own annotation() returns a buffer that it never filled.
QString annotation_in(const QsciScintilla* editor, std::uintptr_t line) {
  constexpr auto get = QsciScintilla::SCI_ANNOTATIONGETTEXT;
  QByteArray bytes(editor->SendScintilla(get, line, static_cast<const char*>(nullptr)), '\0');
  editor->SendScintilla(get, line, static_cast<const char*>(bytes.data()));
  return QString::fromUtf8(bytes);
}

class EditEditor : public EditFixture {
 protected:
  CodeEditor* source() { return editor("kernels.cu"); }

  std::shared_ptr<Result> built_with(const std::string& log) {
    return std::make_shared<Result>(
        Result{.experiment = draft.bundle(),
               .variants = {{.name = "divide", .build_log = log}, {.name = "multiply", .build_log = log}}});
  }
};

TEST(EditDiagnostics, ReadsEachCompilersLines) {
  const Bundle bundle{{"x.toml"}, {{"loops.cu"}, {"a (1).h"}}};
  const auto found = diagnostics_in(R"(loops.cu(12): error: identifier "v" is undefined
      v += 1;
      ^
a (1).h(3): warning #177-D: variable "u" was declared but never referenced
loops.cu:3:10: fatal error: nope.h: No such file or directory
It does not compile: loops.cu(1): catastrophic error: cannot open source file "nope.h"
myloops.cu(4): error: another file
loops.cu(9): note: no complaint
loops.cu(20): here
x.toml:7: unknown key “grd”.)",
                                    bundle);
  EXPECT_EQ(found, (std::vector<Diagnostic>{
                       {"loops.cu", 12, Severity::error, "identifier \"v\" is undefined"},
                       {"a (1).h", 3, Severity::warning, "variable \"u\" was declared but never referenced"},
                       {"loops.cu", 3, Severity::error, "nope.h: No such file or directory"},
                       {"loops.cu", 1, Severity::error, "cannot open source file \"nope.h\""},
                       {"x.toml", 7, Severity::error, "unknown key “grd”."}}));
}

TEST(EditDiagnostics, FollowsALineThroughAnEdit) {
  EXPECT_EQ(line_after_edit("a\nb\nc\n", "a\nx\ny\nc\n", 1), 1U);
  EXPECT_EQ(line_after_edit("a\nb\nc\n", "a\nx\ny\nc\n", 2), std::nullopt);
  EXPECT_EQ(line_after_edit("a\nb\nc\n", "a\nx\ny\nc\n", 3), 4U);
}

TEST_F(EditEditor, TypingChangesTheDraftAndUndoRestoresIt) {
  QTest::keyClicks(source(), "int x;");
  EXPECT_TRUE(draft.bundle().sources.at(0).text.starts_with("int x;//"));
  EXPECT_EQ(find<QTabBar>("file_tabs")->tabText(0), "kernels.cu •");
  for (int i = 0; i < 10; ++i) QTest::keyClick(source(), Qt::Key_Z, Qt::ControlModifier);
  EXPECT_FALSE(draft.modified());
}

TEST_F(EditEditor, ChangesWithinACharacterKeepTheTextWhole) {
  for (const char* text : {"// é è\n", "// è é\n", "// è ©\n", ""}) {
    draft.set_text("kernels.cu", text);
    EXPECT_EQ(source()->content(), text);
  }
  QTest::keyClick(source(), Qt::Key_Z, Qt::ControlModifier);
  EXPECT_EQ(draft.text("kernels.cu"), "// è ©\n");
}

TEST_F(EditEditor, EveryFilesTabIsInView) {
  const auto* tabs = find<QTabBar>("file_tabs");
  ASSERT_EQ(tabs->count(), 2);
  EXPECT_TRUE(tabs->rect().contains(tabs->tabRect(0).united(tabs->tabRect(1))));
}

TEST_F(EditEditor, HighlightsCudaWords) {
  source()->recolor();
  const auto style_of = [&](const char* word) {
    return source()->SendScintilla(CodeEditor::SCI_GETSTYLEAT, source()->content().find(word));
  };
  EXPECT_EQ(style_of("__global__"), QsciLexerCPP::KeywordSet2);
  EXPECT_EQ(style_of("threadIdx"), QsciLexerCPP::KeywordSet2);
  EXPECT_EQ(style_of("float"), QsciLexerCPP::Keyword);
}

TEST_F(EditEditor, FollowsThePalette) {
  const QPalette dark(QColor(0x20242b));
  panel.setPalette(dark);
  const QImage picture = source()->viewport()->grab().toImage();
  EXPECT_EQ(picture.pixelColor(picture.width() - 2, picture.height() / 2), dark.color(QPalette::Base));
}

TEST_F(EditEditor, ShowsAPaletteAndMarksThatCameWhileItWasHidden) {
  panel.hide();
  const QPalette dark(QColor(0x20242b));
  panel.setPalette(dark);
  panel.show_result(built_with("kernels.cu(6): error: no x\n"));
  panel.show();
  const QImage picture = source()->viewport()->grab().toImage();
  EXPECT_EQ(picture.pixelColor(picture.width() - 2, picture.height() - 2), dark.color(QPalette::Base));
  EXPECT_EQ(annotation_in(source(), 5), "error: no x");
}

TEST_F(EditEditor, MarksEachComplaintOnceAndVisitsThem) {
  panel.show_result(built_with("kernels.cu(6): error: no x\nkernels.cu(4): warning #177-D: unused\n"));
  EXPECT_EQ(annotation_in(source(), 5), "error: no x");
  EXPECT_EQ(annotation_in(source(), 3), "warning: unused");
  EXPECT_EQ(find<QAbstractButton>("next_problem")->text(), "1 error, 1 warning");
  click("next_problem");
  QTest::keyClick(source(), Qt::Key_F4);
  EXPECT_EQ(source()->current_line(), 6U);
  panel.show_result(built_with(""));
  EXPECT_EQ(annotation_in(source(), 5), "");
  EXPECT_FALSE(find<QWidget>("next_problem")->isVisible());
}

TEST_F(EditEditor, LinesOfAResultFollowTypingDoneDuringTheRun) {
  const auto result = built_with("kernels.cu(6): error: no x");
  QTest::keyClick(source(), Qt::Key_Return);
  panel.show_result(result);
  EXPECT_EQ(annotation_in(source(), 6), "error: no x");
  click_tab("file_tabs", 1);
  panel.go_to({0, 11});
  EXPECT_TRUE(source()->isVisible());
  EXPECT_EQ(source()->current_line(), 12U);
}

TEST_F(EditEditor, AFailureWithoutALineGoesToItsVariant) {
  const auto result = built_with("");
  result->variants[1].error = "No such kernel.";
  panel.show_result(result);
  const std::vector<Diagnostic> marks = editor("untitled.toml")->diagnostics();
  ASSERT_EQ(marks.size(), 1U);
  EXPECT_EQ(marks[0].line, experiment().variants[1].line);
  panel.show_error("untitled.toml:2: refused");
  EXPECT_EQ(annotation_in(editor("untitled.toml"), 1), "error: refused");
}

TEST_F(EditEditor, BrokenTomlIsMarkedAndTheFormsWait) {
  click_tab("file_tabs", 1);
  CodeEditor* toml = editor("untitled.toml");
  QTest::keyClicks(toml, "x");
  ASSERT_TRUE(QTest::qWaitFor([&] { return annotation_in(toml, 0).contains("unknown key"); }));
  EXPECT_TRUE(label("form_message").startsWith("untitled.toml:1:"));
  EXPECT_FALSE(find<QWidget>("title")->isEnabled());
  QTest::keyClick(toml, Qt::Key_Backspace);
  EXPECT_TRUE(QTest::qWaitFor([&] { return toml->diagnostics().empty(); }));
  EXPECT_TRUE(find<QWidget>("title")->isEnabled());
}

TEST_F(EditEditor, FindsAndReplaces) {
  source()->setFocus();
  QTest::keyClick(source(), Qt::Key_F, Qt::ControlModifier);
  QLineEdit* wanted = type("find_text", "1.1F");
  EXPECT_EQ(source()->current_line(), 7U);
  QTest::keyClick(wanted, Qt::Key_Return);
  EXPECT_EQ(source()->current_line(), 15U);
  click("find_previous");
  EXPECT_EQ(source()->current_line(), 7U);
  type("replace_text", "1.1f * 2");
  click("replace_one");
  click("replace_all");
  EXPECT_TRUE(contains(draft.text("kernels.cu"), "x / 1.1f * 2 * 2 + 1"));
  EXPECT_EQ(label("find_outcome"), "Replaced 2.");
  click("match_case");
  click("find_next");
  EXPECT_EQ(label("find_outcome"), "Not in this file.");
  QTest::keyClick(wanted, Qt::Key_Escape);
  EXPECT_FALSE(wanted->isVisible());
}

}  // namespace
}  // namespace warpmeter::gui
