#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QDropEvent>
#include <QMimeData>
#include <QPlainTextEdit>

#include "editor/code_editor.hpp"
#include "files/file_actions.hpp"
#include "formats/bundle_file.hpp"
#include "text/strings.hpp"
#include "window_fixture.hpp"

namespace warpmeter::gui {
namespace {

constexpr const char* kernel = "__global__ void k(float* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }";
constexpr const char* damaged =
    "Here's mine:\n```cuda\n**global** void twice(float* out, int n) {\n"
    "\u00A0 int i = blockIdx.x * blockDim.x + threadIdx.x;\n  if (i &lt; n) out[i] *= 2;\n}\n```\n";

class Pasting : public WindowFixture {
 protected:
  Draft& draft() { return session().draft(); }
  bool proposal_arrives() {
    return eventually([&] { return contains(draft().toml().text, "# guess") && !session().busy(); });
  }
  bool banner_says(const char* words) {
    return eventually([&] { return contains(label("Banner"), words); });
  }
  void paste(const QString& text, const char* keys) {
    QApplication::clipboard()->setText(text);
    press(keys);
  }
};

TEST_F(Pasting, EndsInAProposalThatCanBeSaved) {
  open();
  press("Ctrl+B");
  paste(QString(kernel) + "\r\n", "Ctrl+V");
  ASSERT_TRUE(proposal_arrives());
  EXPECT_TRUE(draft().modified() && draft().location().empty());
  draft().save_as(folder.path() / "mine.toml");
  EXPECT_EQ(load_bundle(folder.path() / "mine.toml").sources.at(0), (TextFile{"k.cu", std::string(kernel) + '\n'}));
}

TEST_F(Pasting, AnEditorKeepsItsOwnPaste) {
  open();
  press("Ctrl+N");
  auto* editor = find<CodeEditor>("editor:kernels.cu");
  editor->setFocus();
  QApplication::clipboard()->setText("shared int a;");
  QTest::keySequence(editor, QKeySequence("Ctrl+V"));
  EXPECT_TRUE(draft().text("kernels.cu").starts_with("shared int a;// Change"));
  EXPECT_TRUE(eventually([&] { return find<QWidget>("repair")->isVisible(); }));
}

TEST_F(Pasting, DroppedTextOpens) {
  open();
  QMimeData data;
  data.setText(kernel);
  QDragEnterEvent entry({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QDropEvent drop({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(window.get(), &entry);
  QApplication::sendEvent(window.get(), &drop);
  EXPECT_TRUE(eventually([&] { return draft().text("k.cu") == kernel; }));
}

TEST_F(Pasting, DamageIsShownRepairedInOneStepAndThenProposedFor) {
  open();
  window->resize(1280, 720);
  paste(damaged, "Ctrl+Shift+V");
  ASSERT_TRUE(eventually([&] { return find<QWidget>("repair")->isVisible(); }));
  photograph("damage");
  click("repair");
  EXPECT_TRUE(test::says(find<QPlainTextEdit>("repair_changes")->toPlainText().toStdString(),
                         {"twice.cu:3: lost underscores", "- **global** void", "+ __global__ void", "- · int i"}));
  EXPECT_EQ(draft().text("twice.cu"), damaged);
  click("apply_repair");
  EXPECT_FALSE(find<QWidget>("repair")->isVisible());
  ASSERT_TRUE(proposal_arrives());
  find<CodeEditor>("editor:twice.cu")->undo();
  EXPECT_EQ(draft().text("twice.cu"), damaged);
}

TEST_F(Pasting, RepairingLeavesTheFileAlone) {
  const auto path = folder.put("k.cu", damaged);
  open(path.string());
  ASSERT_TRUE(eventually([&] { return !find<QWidget>("repair")->visibleRegion().isEmpty(); }));
  click("repair");
  click("apply_repair");
  ASSERT_TRUE(proposal_arrives());
  EXPECT_EQ(os::read_file(path), damaged);
}

TEST_F(Pasting, TheBannerAsksForATemplatesArguments) {
  open(folder.put("k.cu", "template <class T> __global__ void k(T* out) { *out = 1; }").string());
  EXPECT_TRUE(banner_says("The template “k” needs its arguments"));
  open(folder
           .put("two.cu",
                "__global__ void plain(int* out) { *out = 1; }\n"
                "template <int N> __global__ void tiled(int* out) { *out = N; }")
           .string());
  EXPECT_TRUE(banner_says("The template “tiled” needs its arguments"));
}

TEST_F(Pasting, TheBannerSaysThatPointersToPointersCannotBeFilled) {
  open(folder.put("k.cu", "__global__ void k(float** out) { **out = 1; }").string());
  EXPECT_TRUE(banner_says("points to pointers"));
  draft().set_text("k.cu", kernel);
  EXPECT_FALSE(contains(label("Banner"), "pointers"));
  EXPECT_TRUE(proposal_arrives());
}

TEST_F(Pasting, OnlyAResultThatOpensBecomesARecentFile) {
  open();
  auto* files = window->findChild<FileActions*>();
  files->open_path(QString::fromStdString(folder.put("damaged.json", "{").string()));
  files->open_path(WARPMETER_TEST_DATA "/sweep.json");
  ASSERT_TRUE(eventually([] { return FileActions::recent().join("").contains("sweep.json"); }));
  EXPECT_EQ(FileActions::recent().size(), 1);
}

}  // namespace
}  // namespace warpmeter::gui
