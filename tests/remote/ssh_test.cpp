#include <csignal>

#include "os/content_store.hpp"
#include "remote/fixture.hpp"

namespace warpmeter::test {
namespace {

using client::Answer;
using client::Client;
using protocol::Outcome;
using namespace std::chrono_literals;

class Ssh : public Remote {
 protected:
  Printed doctor(const std::string& host) const {
    return cli({"doctor", "--via", ssh(host), "--worker", worker()}, {"SSH_ASKPASS="});
  }
};

TEST_F(Ssh, ALocalHeaderTravelsAndNoFolderIsShared) {
  const os::ScratchFolder sources;
  sources.put("inc/scale.cuh", "__device__ inline float scaled(float x) { return x * 3; }\n");
  const auto source =
      sources.put("k.cu", "#include \"inc/scale.cuh\"\n__global__ void k(float* p) { *p = scaled(*p); }");
  // The sources are gone from the moment when the other side starts.
  const std::string path = worker("rm -r " + shell_quoted(sources.path().string()));
  const Printed printed = cli({"inspect", source.string(), "--via", ssh(), "--worker", path, "--json", "-"});
  ASSERT_EQ(printed.status, 0) << printed.text;
  EXPECT_TRUE(says(printed.json()["variants"][0]["code"].dump(), {"FMUL"}));
  EXPECT_FALSE(contains(printed.text, "gpu1")) << "A result never names the machine.";
  EXPECT_TRUE(worker_ends());
}

TEST_F(Ssh, AnInputFileTravelsOnce) {
  // More than one piece.
  std::string bytes(5 << 20, '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(i % 251);
  folder.put("in.bin", bytes);
  const protocol::Request request{
      .experiment = bundle_of("launch = { grid = 1, block = 32 }\nargs.in = { fill = 'file', from = 'in.bin' }",
                              "__global__ void k(unsigned char* in) { in[threadIdx.x] += 1; }"),
      .folder = folder.path().string()};
  int sendings = 0;
  const auto count = [&](const protocol::Progress& progress) { sendings += progress.text == "Sending in.bin" ? 1 : 0; };
  for (int i = 0; i < 2; ++i)
    EXPECT_NE(Client(route(ssh())).ask(request, {.progress = count}).outcome, Outcome::bad_input);
  EXPECT_EQ(sendings, 1);
  const auto arrived = os::ContentStore(home->path() / ".cache/warpmeter/inputs").find(os::digest_of(bytes));
  ASSERT_TRUE(arrived);
  EXPECT_TRUE(os::read_file(*arrived) == bytes);
}

TEST_F(Ssh, InitCompilesThereAndWritesHere) {
  const auto source = folder.put("k.cu", "__global__ void k(float* p, int n) { p[threadIdx.x] = n; }");
  EXPECT_EQ(cli({"init", source.string(), "--via", ssh(), "--worker", worker()}).status, 0);
  EXPECT_TRUE(says(os::read_file(folder.path() / "k.toml"), {"[args]"}));
  EXPECT_EQ(starts(), 1);
}

TEST_F(Ssh, TheDoctorReportsFromThere) { EXPECT_TRUE(says(doctor("gpu1").text, {"NVRTC", "measure there"})); }

TEST_F(Ssh, AConfiguredRemoteCommandIsSetAside) {
  EXPECT_TRUE(says(doctor("interactive").text, {"NVRTC", "measure there"}));
}

TEST_F(Ssh, ARefusedLogin) {
  const Printed printed = doctor("refusing");
  EXPECT_EQ(printed.status, 3);
  EXPECT_TRUE(says(printed.text, {"login to refusing was refused", "ssh-add"}));
}

TEST_F(Ssh, AnUnknownHostKeyIsNotAccepted) {
  EXPECT_TRUE(says(doctor("unknown").text, {"host key of unknown is not known", "fingerprint"}));
  EXPECT_FALSE(std::filesystem::exists(home->path() / "unknown"));
}

TEST_F(Ssh, OnATerminalSshAsksTheUser) {
  if (!os::find_on_path("script")) GTEST_SKIP() << "There is no script(1) to lend a terminal.";
  const Words command{(os::program_folder() / "warpmeter-cli").string(), "doctor", "--via", ssh("unknown")};
  os::Child terminal({.arguments = {"script", "-qc", command_line(command), "/dev/null"},
                      .environment = {"SHELL=/bin/sh", "SSH_ASKPASS_REQUIRE=never"}});
  std::string shown;
  const auto shows = [&](std::string_view text) {
    while (!contains(shown, text) && terminal.output().readable(1min) && terminal.output().read_some(shown)) {
    }
    return contains(shown, text);
  };
  ASSERT_TRUE(shows("continue connecting")) << shown;
  ASSERT_TRUE(terminal.input().write_all("no\n"));
  EXPECT_TRUE(shows("host key of unknown is not known")) << shown;
}

TEST_F(Ssh, AChangedHostKey) { EXPECT_TRUE(says(doctor("changed").text, {"has changed", "ssh-keygen -R"})); }

TEST_F(Ssh, AnUnreachableHost) {
  EXPECT_TRUE(says(doctor("closed").text, {"cannot reach closed", "Connection refused", "VPN"}));
}

TEST_F(Ssh, NoWorkerThere) {
  const Printed printed = cli({"doctor", "--via", ssh(), "--worker", "~/no/warpmeter-worker"});
  EXPECT_EQ(printed.status, 3);
  EXPECT_TRUE(says(printed.text, {"no warpmeter-worker on gpu1", (home->path() / "no").string(), "--worker"}));
}

TEST_F(Ssh, AnotherProtocolVersion) {
  Client client(route(ssh(), R"(echo '{"event":"hello","protocol":99,"warpmeter":"9.9"}'; exec cat >/dev/null)"));
  EXPECT_TRUE(says(client.ask(inspection()).message, {"on gpu1", "9.9", "protocol 99", "same version"}));
}

TEST_F(Ssh, NoiseIsSkippedAndMentionedOnce) {
  Client client(route(ssh(), R"(echo '{ Welcome }'; printf 'Quota: 93%% used')"));
  const Answer answer = client.ask(inspection());
  EXPECT_EQ(answer.outcome, Outcome::done) << answer.message;
  EXPECT_TRUE(says(answer.remark, {"Quota: 93% used", "skipped", "interactive shells"}));
  EXPECT_EQ(client.ask(inspection()).remark, "");
}

TEST_F(Ssh, ACutKeepsWhatArrivedAndTheNextRequestReconnects) {
  Client client(route(ssh()));
  const Answer answer = client.ask(inspection(), {.changed = [&](const Result&) { ::kill(noted("parent"), SIGKILL); }});
  EXPECT_EQ(answer.outcome, Outcome::no_setup);
  EXPECT_TRUE(says(answer.message, {"connection to gpu1 was cut", "is kept", "Run again"}));
  EXPECT_EQ(answer.result.variants.size(), 1);
  EXPECT_TRUE(worker_ends());
  EXPECT_EQ(client.ask(inspection()).outcome, Outcome::done);
}

TEST_F(Ssh, BothSidesGiveUpADeadConnection) {
  client::Route brief = route(ssh());
  brief.busy_lease = 3s;
  Client client(brief);
  const auto freeze = [&](const protocol::Progress& progress) {
    if (progress.text == "Compiling") ::kill(noted("parent"), SIGSTOP);
  };
  EXPECT_TRUE(says(client.ask(inspection(endless_source()), {.progress = freeze}).message, {"silent for 3 s", "dead"}));
  EXPECT_TRUE(worker_ends());
  ::kill(noted("parent"), SIGKILL);
}

TEST_F(Ssh, AKilledClientTakesItsWorkerAlong) {
  const auto source = folder.put("k.cu", endless_source());
  os::Child program({.arguments = {(os::program_folder() / "warpmeter-cli").string(), "inspect", source.string(),
                                   "--via", ssh(), "--worker", worker()}});
  ASSERT_TRUE(comes_true([&] { return std::filesystem::exists(folder.path() / "starts"); }));
  ::kill(program.pid(), SIGKILL);
  EXPECT_TRUE(worker_ends());
}

}  // namespace
}  // namespace warpmeter::test
