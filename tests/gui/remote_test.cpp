#include <QDialog>
#include <QPlainTextEdit>

#include "remote/saved_remotes.hpp"
#include "support/programs.hpp"
#include "support/service.hpp"
#include "window_fixture.hpp"

namespace warpmeter::gui {
namespace {

using client::RemoteKind;
using test::says;

class RemoteWindow : public WindowFixture {
 protected:
  void open_dialog() {
    auto* box = find<QComboBox>("GPU");
    emit box->activated(box->count() - 1);
    dialog = find<QDialog>("Other machines");
  }

  /// The window has fields of the same names.
  void fill(const QString& name, const std::string& text) const {
    auto* field = dialog->findChild<QLineEdit*>(name);
    field->selectAll();
    QTest::keyClicks(field, QString::fromStdString(text));
  }

  std::string report() { return find<QPlainTextEdit>("Test report")->toPlainText().toStdString(); }
  std::string test_it() {
    click("Test");
    EXPECT_TRUE(eventually([&] { return !report().ends_with("…"); }));
    return report();
  }

  void photograph_dialog(const QString& name) const {
    QTest::qWait(50);
    if (qEnvironmentVariableIsSet("WARPMETER_SCREENSHOTS"))
      dialog->grab().save(qEnvironmentVariable("WARPMETER_SCREENSHOTS") + "/" + name + ".png");
  }

  QDialog* dialog = nullptr;
};

TEST_F(RemoteWindow, AnSshHostIsTestedSavedAndUsed) {
  const test::Service sshd("ssh", folder);
  if (!sshd.missing().empty()) GTEST_SKIP() << sshd.missing();
  open();
  open_dialog();
  fill("Host", "-oProxyCommand=true");
  EXPECT_TRUE(says(label("Remote command"), {"not a host's name"}));
  click("Save and use");
  ASSERT_TRUE(dialog->isVisible());
  fill("Host", "refusing");
  fill("SSH options", "-F " + (folder.path() / "ssh_config").string());
  fill("Worker", client::local_worker().front());
  EXPECT_TRUE(says(test_it(), {"login to refusing was refused"}));
  fill("Host", "gpu1");
  EXPECT_TRUE(says(test_it(), {"measure there", "NVRTC (ok)"}));
  photograph_dialog("remote-ssh");
  click("Save and use");
  EXPECT_TRUE(find<QComboBox>("GPU")->currentText().startsWith("gpu1"));
  EXPECT_EQ(SavedRemotes::load().all.at(0).host, "gpu1");
  ASSERT_TRUE(eventually([&] { return !session().busy(); }));
  EXPECT_FALSE(session().diagnosis()->checks.empty());
  photograph("remote-window");
  choose("GPU", "This machine");
  EXPECT_FALSE(session().route().remote());
  EXPECT_EQ(SavedRemotes::load().chosen, SavedRemotes::this_machine);
}

TEST_F(RemoteWindow, OnlyRunAsksForAnAllocationAndItsWaitIsShownAndCancellable) {
  const test::Service cluster("slurm", folder);
  if (!cluster.missing().empty()) GTEST_SKIP() << cluster.missing();
  qputenv("SLURM_CONF", (folder.path() / "slurm.conf").c_str());
  const auto jobs = [](const char* states) {
    return os::run({.arguments = {"squeue", "--noheader", "--format=%j", states}}, std::chrono::minutes(1)).output;
  };
  SavedRemotes{{{.kind = RemoteKind::slurm, .name = "Cluster", .gres = "", .srun_options = "--hold"}}, 0}.save();
  open(folder.put("k.cu", "__global__ void k(int* out) { out[threadIdx.x] = 1; }").string());
  ASSERT_TRUE(eventually([&] { return session().origin() == Origin::compiled && !session().busy(); }));
  EXPECT_EQ(jobs("--states=all"), "");
  EXPECT_TRUE(says(label("Banner"), {"to measure on Cluster"}));
  click("Run button");
  ASSERT_TRUE(eventually([&] { return line("Status").starts_with("Waiting in Slurm's queue"); }));
  EXPECT_EQ(jobs("--states=pending"), "warpmeter\n");
  photograph("remote-queue");
  click("Cancel button");
  EXPECT_TRUE(eventually([&] { return !session().busy() && jobs("--states=pending").empty(); }));
  apply_theme(dark_theme());
  open_dialog();
  photograph_dialog("remote-slurm");
  click("Remove");
  click("Save and use");
  EXPECT_TRUE(SavedRemotes::load().all.empty());
  EXPECT_FALSE(session().route().remote());
  qunsetenv("SLURM_CONF");
}

TEST_F(RemoteWindow, AFreeCommandRunsOnlyOnceItIsPickedAndItsFailureLeavesRunOn) {
  const auto mark = folder.path() / "ran";
  SavedRemotes{
      {{.kind = RemoteKind::command, .name = "<b>Box", .command = "sh -c 'touch " + mark.string() + "; exit 9'"}}, 0}
      .save();
  open();
  EXPECT_FALSE(std::filesystem::exists(mark));
  choose("GPU", "<b>Box");
  ASSERT_TRUE(eventually([&] { return !session().busy(); }));
  EXPECT_TRUE(says(label("Banner"), {"No worker answered on <b>Box", "status 9"}));
  EXPECT_TRUE(session().can_run());
}

using GpuRemoteWindow = RemoteWindow;

TEST_F(GpuRemoteWindow, TheStatusLineSaysWhereTheFiguresWereMeasured) {
  WARPMETER_NEEDS_GPU();
  SavedRemotes{{{.kind = RemoteKind::command, .name = "Lab", .command = "env"}}}.save();
  open();
  choose("GPU", "Lab");
  ASSERT_TRUE(eventually([&] { return !session().busy(); }));
  EXPECT_TRUE(find<QComboBox>("GPU")->currentText().startsWith("Lab · "));
  click("Run button");
  ASSERT_TRUE(eventually([&] { return !session().busy(); }));
  photograph("remote-measured");
  choose("GPU", "This machine");
  EXPECT_TRUE(says(line("Status"), {"Measured on Lab"}));
}

}  // namespace
}  // namespace warpmeter::gui
