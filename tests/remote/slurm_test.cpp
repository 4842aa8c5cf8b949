#include <csignal>

#include "client/remote.hpp"
#include "remote/fixture.hpp"

namespace warpmeter::test {
namespace {

using client::Answer;
using client::Client;
using protocol::Outcome;
using protocol::Progress;
using namespace std::chrono_literals;

/// The cluster has one node, which takes one job at a time.
class Slurm : public Remote {
 protected:
  static void SetUpTestSuite() { Remote::SetUpTestSuite(), cluster.emplace("slurm", *home); }
  static void TearDownTestSuite() { cluster.reset(), Remote::TearDownTestSuite(); }

  void SetUp() override {
    Remote::SetUp();
    if (!cluster->missing().empty()) GTEST_SKIP() << cluster->missing();
  }

  static std::string slurm(const std::string& command) {
    return os::run({.arguments = split_words(command), .environment = {slurm_conf()}}, 1min).output;
  }

  static bool queue_becomes(const std::string& states) {
    return comes_true([&] { return slurm("squeue --noheader --format=%t --sort=i") == states; });
  }

  static void occupy_the_node() {
    slurm("sbatch --job-name=other --output=/dev/null --wrap='exec sleep 600'");
    ASSERT_TRUE(queue_becomes("R\n"));
  }

  void TearDown() override {
    if (IsSkipped()) return;
    slurm("scancel --name=other");
    EXPECT_TRUE(queue_becomes("")) << "A job has outlived its client.";
  }

  static inline std::optional<Service> cluster;
};

TEST_F(Slurm, TheFormsRouteWaitsInTheQueueBeyondEveryLeaseAndThenCompiles) {
  occupy_the_node();
  client::Route route = client::route_to({.kind = client::RemoteKind::slurm,
                                          .host = "login",
                                          .ssh_options = "-F " + (home->path() / "ssh_config").string(),
                                          .partition = "main",
                                          .gres = "",
                                          .srun_options = "--comment='two words'",
                                          .worker = worker()});
  route.busy_lease = 3s;
  std::string wait;
  auto free_at = std::chrono::steady_clock::time_point::max();
  const auto note_wait = [&](const Progress& progress) {
    if (!progress.text.starts_with("Waiting in")) return;
    wait = progress.text + slurm("squeue --noheader --name=warpmeter --format=/%i/%k");
    free_at = std::chrono::steady_clock::now() + 3500ms;
  };
  const auto free_the_node = [&] {
    if (std::chrono::steady_clock::now() < free_at) return;
    free_at = std::chrono::steady_clock::time_point::max();
    slurm("scancel --name=other");
  };
  const Answer answer = Client(route).ask(inspection(), {.progress = note_wait, .tick = free_the_node});
  ASSERT_EQ(answer.outcome, Outcome::done) << answer.message;
  EXPECT_EQ(answer.result.variants.at(0).code->instructions.back().opcode, "EXIT");
  EXPECT_EQ(wait, fmt::format("Waiting in Slurm's queue as job {0}/{0}/two words\n", noted("starts")));
}

TEST_F(Slurm, ACancelOrADeathInTheQueueWithdrawsTheJob) {
  occupy_the_node();
  for (const std::string& prefix : {ssh() + " srun", std::string("srun")}) {
    const std::stop_source stop;
    const auto cancel = [&](const Progress& progress) {
      if (progress.text.starts_with("Waiting in")) stop.request_stop();
    };
    Client client(route(prefix));
    EXPECT_EQ(client.ask(inspection(), {.progress = cancel}, stop.get_token()).outcome, Outcome::cancelled);
    EXPECT_TRUE(queue_becomes("R\n")) << prefix;
  }
  os::Child program({.arguments = {(os::program_folder() / "warpmeter-cli").string(), "doctor", "--via", "srun"},
                     .environment = {slurm_conf()}});
  EXPECT_TRUE(says(os::LineReader(program.output()).next(1min).value_or(""), {"Waiting in Slurm's queue"}));
  ::kill(program.pid(), SIGKILL);
  EXPECT_TRUE(queue_becomes("R\n"));
}

TEST_F(Slurm, AnIdleWorkerGivesItsAllocationBackAndTheNextRequestGetsAnother) {
  client::Route brief = route(ssh() + " srun");
  brief.idle_lease = 1s;
  Client client(brief);
  EXPECT_EQ(client.ask(inspection()).outcome, Outcome::done);
  EXPECT_TRUE(queue_becomes(""));
  EXPECT_EQ(client.ask(inspection()).outcome, Outcome::done);
  EXPECT_EQ(starts(), 2);
}

TEST_F(Slurm, AStuckWorkerIsReplacedWithinItsAllocation) {
  Client client(route(ssh() + " srun"));
  const std::stop_source stop;
  const auto cancel = [&](const Progress& progress) {
    if (progress.text == "Compiling") stop.request_stop();
  };
  EXPECT_EQ(client.ask(inspection(endless_source()), {.progress = cancel}, stop.get_token()).outcome,
            Outcome::cancelled);
  EXPECT_EQ(client.ask(inspection()).outcome, Outcome::done);
  EXPECT_EQ(starts(), 1);
}

TEST_F(Slurm, AJobThatIsEndedInMidRun) {
  const auto end_the_job = [&](const Progress& progress) {
    if (progress.text == "Compiling") slurm(fmt::format("scancel {}", noted("starts")));
  };
  const Answer answer = Client(route("srun")).ask(inspection(endless_source()), {.progress = end_the_job});
  EXPECT_TRUE(says(answer.message, {"Slurm ended the job", "Run again"}));
  EXPECT_TRUE(worker_ends());
}

TEST_F(Slurm, ARefusedJobAndAMissingWorker) {
  EXPECT_TRUE(says(Client(route(ssh() + " srun -p none")).ask(inspection()).message,
                   {"refused the job", "Invalid partition", "sinfo"}));
  EXPECT_TRUE(says(cli({"doctor", "--via", "srun", "--worker", "/no/worker"}, {slurm_conf()}).text,
                   {"no warpmeter-worker on the cluster", "/no/worker"}));
}

}  // namespace
}  // namespace warpmeter::test
