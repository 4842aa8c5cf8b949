#include "workflow/workflow.hpp"

#include <deque>

#include "formats/result_file.hpp"
#include "os/files.hpp"
#include "support/errors.hpp"
#include "support/programs.hpp"

namespace warpmeter::workflow {
namespace {

using protocol::Outcome;
using protocol::Task;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* fill_kernel = "__global__ void fill(float* out, int n) { out[threadIdx.x] = n; }\n";
constexpr const char* empty_main = "int main() {}\n";

/// A real worker compiles. The answers that would need a GPU are scripted.
class Rounds : public testing::Test {
 protected:
  Report perform_job(Job job) {
    const auto ask = [this](const protocol::Request& request) {
      requests_.push_back(request);
      if (request.task == Task::inspect) return client_.ask(request);
      client::Answer answer = script_.at(0);
      script_.pop_front();
      return answer;
    };
    return perform(std::move(job), ask, [this](const Proposed&) { announced_after_.push_back(requests_.size()); });
  }

  [[nodiscard]] std::vector<Task> tasks() const {
    std::vector<Task> all(requests_.size());
    std::ranges::transform(requests_, all.begin(), &protocol::Request::task);
    return all;
  }

  static Job lone(const std::string& source, Launches launches) {
    return {.request = {.experiment = test::bundle_of("", source), .options = {.set = {{"n", "64"}}}},
            .launches = launches};
  }

  /// A job whose run gives a recording.
  Job verifying(const std::string& name) {
    const Result recorded = load_result(WARPMETER_TEST_DATA "/recorded/" + name + ".json");
    script_.push_back({.result = recorded});
    return {.request = {.experiment = recorded.experiment}, .verify = [](const Result&) { return explain::Choices{}; }};
  }

  client::Client client_;
  std::deque<client::Answer> script_;
  std::vector<protocol::Request> requests_;
  std::vector<std::size_t> announced_after_;
};

TEST_F(Rounds, ASourceWithoutMainIsCompiledGuessedAndRun) {
  script_ = {{.message = "ran"}};
  const Report report = perform_job(lone(fill_kernel, Launches::captured));
  ASSERT_THAT(tasks(), ElementsAre(Task::inspect, Task::run));
  EXPECT_THAT(announced_after_, ElementsAre(1));
  EXPECT_TRUE(requests_[0].options.set.empty()) << "n is a parameter only of the proposal";
  EXPECT_EQ(requests_[1].options.set.at("n"), "64");
  EXPECT_EQ(requests_[1].experiment.parsed.variants.at(0).kernel, "fill");
  EXPECT_TRUE(rests_on_guesses(requests_[1].experiment));
  EXPECT_TRUE(report.proposed.value().guess.has_value());
  EXPECT_EQ(report.answer.message, "ran");
}

TEST_F(Rounds, AGuessIsCorrectedFromItsRunOnlyWhereThatHelps) {
  const auto run_that = [](std::optional<std::string> error) {
    const Variant fill{.name = "fill", .code = std::make_shared<Code>(), .points = {Point{.error = std::move(error)}}};
    return client::Answer{.result = {.variants = {fill}}};
  };
  const client::Answer overran = run_that("It wrote past the end of “out”.");
  script_ = {overran, run_that(std::nullopt)};
  const Report mended = perform_job(lone(fill_kernel, Launches::guessed));
  ASSERT_THAT(tasks(), ElementsAre(Task::inspect, Task::run, Task::run));
  EXPECT_FALSE(has_failure(mended.answer.result));
  EXPECT_THAT(mended.corrections, ElementsAre(HasSubstr("“fill” reached outside “out”")));
  EXPECT_EQ(mended.proposed.value().experiment, requests_[2].experiment);
  EXPECT_NE(requests_[1].experiment, requests_[2].experiment);

  Job later = lone(fill_kernel, Launches::guessed);
  later.only_propose = true;
  const Proposed shown = perform_job(later).proposed.value();
  script_ = {overran, run_that(std::nullopt)};
  EXPECT_EQ(perform_job({.request = {.experiment = shown.experiment}, .guess = shown.guess}).corrections,
            mended.corrections);

  requests_.clear();
  script_ = {overran, overran};
  const Report kept = perform_job(lone(fill_kernel, Launches::guessed));
  EXPECT_TRUE(kept.corrections.empty());
  EXPECT_EQ(kept.proposed.value().experiment, requests_.at(1).experiment);
}

TEST_F(Rounds, AProgramIsNotRunForGuesses) {
  Job job = lone(std::string(fill_kernel) + empty_main, Launches::guessed);
  job.only_propose = true;
  const Report report = perform_job(job);
  EXPECT_THAT(tasks(), ElementsAre(Task::inspect));
  EXPECT_THAT(report.proposed.value().notes, ElementsAre(HasSubstr("main()")));
}

TEST_F(Rounds, ACaptureIsRunWithItsOutputAndWithoutWhatIsUnticked) {
  const std::string toml =
      "source = 'k.cu'\nparams.n = 1\n[[variant]]\nname = 'init'\nticked = false\n[[variant]]\nname = 'fill'\n";
  script_ = {{.captured = protocol::Captured{toml, "printed"}}, {}};
  Job job = lone(std::string(fill_kernel) + empty_main, Launches::captured);
  job.skip_unticked = true;
  EXPECT_FALSE(perform_job(job).proposed.value().guess.has_value());
  ASSERT_THAT(tasks(), ElementsAre(Task::capture, Task::run));
  EXPECT_EQ(requests_[1].experiment.toml.text, toml);
  EXPECT_EQ(requests_[1].experiment.sources, job.request.experiment.sources);
  EXPECT_EQ(requests_[1].program_output, "printed");
  EXPECT_THAT(requests_[1].options.skipped, ElementsAre(VariantKey{"", "init"}));
}

TEST_F(Rounds, NothingRunsWithoutAProposal) {
  EXPECT_TRUE(has_failure(perform_job(lone("__global__ void k() { oops }", Launches::guessed)).answer.result));

  const Report templated = perform_job(lone("template <class T> __global__ void k(T* p) {}", Launches::guessed));
  EXPECT_EQ(templated.answer.outcome, Outcome::bad_input);
  EXPECT_THAT(templated.obstacle, HasSubstr("template __global__ void k<"));

  script_ = {{.outcome = Outcome::cancelled}};
  EXPECT_FALSE(perform_job(lone(empty_main, Launches::captured)).proposed);
  EXPECT_THAT(tasks(), ElementsAre(Task::inspect, Task::inspect, Task::capture));
  EXPECT_TRUE(announced_after_.empty());
}

TEST_F(Rounds, VerifyingRunsAgainWithTheRemediesAndKeepsComments) {
  Job job = verifying("case-10");
  job.request.experiment.toml.text.insert(0, "# mine\n");
  script_.push_back({.result = {.title = "second"}});
  EXPECT_EQ(perform_job(job).answer.result.title, "second");
  const Bundle& tested = requests_.at(1).experiment;
  EXPECT_TRUE(tested.toml.text.starts_with("# mine\n"));
  const auto trial = std::ranges::find(tested.parsed.variants, Trial{"outputs-differ", "cross_plain", "cross_rounded"},
                                       &VariantSpec::trial);
  ASSERT_NE(trial, tested.parsed.variants.end());
  EXPECT_EQ(trial->kernel, "cross_plain");
  EXPECT_THAT(trial->flags, ElementsAre("-fmad=false"));

  job = verifying("case-10");
  job.request.experiment = requests_.at(1).experiment;
  EXPECT_TRUE(perform_job(job).nothing_to_verify);
  EXPECT_EQ(requests_.size(), 3);
}

TEST_F(Rounds, AFailedVerificationKeepsTheFirstResult) {
  const Job job = verifying("case-10");
  script_.push_back({.outcome = Outcome::no_setup, .message = "The GPU is gone."});
  const Report report = perform_job(job);
  EXPECT_EQ(report.answer.outcome, Outcome::no_setup);
  EXPECT_THAT(report.problem(), HasSubstr("The GPU is gone."));
  EXPECT_EQ(report.answer.result.experiment, job.request.experiment);
}

TEST_F(Rounds, ACancelledRunIsNotVerified) {
  const Job job = verifying("case-10");
  script_.front().outcome = Outcome::cancelled;
  EXPECT_EQ(perform_job(job).answer.outcome, Outcome::cancelled);
  EXPECT_EQ(requests_.size(), 1);
}

TEST(Opening, OnlyALoneSourceTakesFlagsAndAwaitsAProposal) {
  const os::ScratchFolder folder;
  const std::string source = folder.put("k.cu", fill_kernel);
  const std::vector<std::string> defines{"-DN=4"};
  EXPECT_TRUE(awaits_proposal(open(source).experiment));
  EXPECT_EQ(open(source).folder, folder.path());
  EXPECT_THAT(open(source, defines).experiment.parsed.variants.at(0).flags, ElementsAre("-DN=4"));

  const std::string toml = folder.put("k.toml", open(source).experiment.toml.text + "# mine\n");
  EXPECT_FALSE(awaits_proposal(open(toml).experiment));
  EXPECT_THROW(open(toml, defines), InputError);
  EXPECT_EQ(open("three-loops").folder, "");
}

}  // namespace
}  // namespace warpmeter::workflow
