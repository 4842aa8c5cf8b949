#include <gmock/gmock.h>

#include <csignal>

#include "os/process.hpp"
#include "support/errors.hpp"
#include "support/programs.hpp"
#include "support/scripted_capture.hpp"
#include "support/service.hpp"
#include "text/strings.hpp"

namespace warpmeter::test {
namespace {

using protocol::Task;
using testing::ElementsAre;
using testing::IsEmpty;

/// The real command line, in a folder of its own, beside a scripted worker.
class ProgramCommands : public testing::Test {
 protected:
  os::Command command(std::vector<std::string> arguments) {
    if (!worker_) worker_.emplace(captured_result());
    const std::filesystem::path program = worker_->path().parent_path() / "warpmeter-cli";
    std::filesystem::copy_file(os::program_folder() / "warpmeter-cli", program,
                               std::filesystem::copy_options::skip_existing);
    arguments.insert(arguments.begin(), program.string());
    return {std::move(arguments),
            folder_.path(),
            {"XDG_CACHE_HOME=" + worker_->cache().string(), "XDG_DATA_HOME=" + (worker_->cache() / "data").string()}};
  }

  Printed call(std::vector<std::string> arguments) {
    const os::Finished finished = os::run(command(std::move(arguments)), std::chrono::minutes(1));
    return {finished.exit.code, finished.output};
  }

  Printed call_there(const std::string& name, std::vector<std::string> arguments) {
    if (!worker_) worker_.emplace(captured_result());
    arguments.insert(arguments.begin(), {name, "--via", "env", "--worker", worker_->path().string()});
    return call(std::move(arguments));
  }

  std::unique_ptr<os::Child> start_endless_program() {
    os::Command logged = command({"run", "--", "./endless"});
    logged.arguments.insert(logged.arguments.begin(), {"sh", "-c", R"(exec "$@" >log 2>&1)", "sh"});
    folder_.put("log", "");
    return std::make_unique<os::Child>(logged);
  }

  [[nodiscard]] bool comes_to_say(std::string_view words) const {
    return comes_true([&] { return contains(os::read_file(folder_.path() / "log"), words); });
  }

  [[nodiscard]] ProgramSpec program_sent() const { return worker_->requests().at(0).experiment.parsed.program; }

  os::ScratchFolder folder_;
  std::optional<ScriptedWorker> worker_;
};

TEST_F(ProgramCommands, WordsAfterTheDashesAreOneCommand) {
  const Printed printed = call({"run", "--kernel", "gemm|add", "--", "python", "my bench.py", "--json", "--"});
  ASSERT_EQ(printed.status, 0) << printed.text;
  EXPECT_THAT(worker_->tasks(), ElementsAre(Task::capture, Task::run));
  EXPECT_EQ(program_sent(), (ProgramSpec{.commands = {"python 'my bench.py' --json --"}, .kernel = "gemm|add"}));
  EXPECT_TRUE(os::same_file(worker_->requests().at(0).folder, folder_.path()));
  EXPECT_TRUE(
      says(printed.text, {"step 1 [2J of 9\n", "In program", "init --kernel 'gemm|add' -- python", "-lineinfo"}));
  EXPECT_FALSE(contains(printed.text, "--grid"));
  EXPECT_TRUE(std::filesystem::is_empty(folder_.path()));
}

TEST_F(ProgramCommands, SeveralCommandsRunInTheChosenFolder) {
  folder_.put("sub/file", "");
  ASSERT_EQ(call({"run", "--command", "./a 1", "--command", "./a 2", "--cwd", "sub"}).status, 0);
  EXPECT_THAT(program_sent().commands, ElementsAre("./a 1", "./a 2"));
  EXPECT_TRUE(os::same_file(program_sent().folder, folder_.path() / "sub"));
}

TEST_F(ProgramCommands, ASourceTakesTheWordsAsItsArguments) {
  folder_.put("k.cu", "__global__ void k() {}\nint main() {}\n");
  ASSERT_EQ(call({"run", "k.cu", "-DN=4", "--kernel", "k", "--", "-n", "8"}).status, 0);
  const protocol::Request sent = worker_->requests().at(0);
  EXPECT_THAT(sent.program_arguments, ElementsAre("-n", "8"));
  EXPECT_EQ(program_sent(), ProgramSpec{.kernel = "k"});
  EXPECT_THAT(sent.experiment.parsed.variants.at(0).flags, ElementsAre("-DN=4"));
}

TEST_F(ProgramCommands, MistakesAreRefusedBeforeAnythingRuns) {
  folder_.put("input.json", "{}");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"run"}, "after --"},
      {{"run", "--kernel", "gemm(", "--", "./a"}, "no regular expression"},
      {{"run", "--cwd", "nowhere", "--", "./a"}, "no folder"},
      {{"run", "--command", " "}, "is empty"},
      {{"run", "three-loops", "--command", "./a"}, "not both"},
      {{"run", "three-loops", "--capture"}, "no main()"},
      {{"run", "three-loops", "--kernel", "k"}, "for a capture"},
      {{"run", "--json", "input.json", "--", "./a", "input.json"}, "would replace the input"},
      {{"forget", "k.cu"}, "Name a .toml"}};
  for (const auto& [arguments, words] : cases) {
    const Printed printed = call(arguments);
    EXPECT_EQ(printed.status, 2) << printed.text;
    EXPECT_TRUE(says(printed.text, {words}));
  }
  EXPECT_THAT(worker_->tasks(), IsEmpty());
}

TEST_F(ProgramCommands, InitKeepsTheCaptureBesideTheExperimentAndForgetDeletesIt) {
  const Printed printed = call({"init", "--", "python", "bench.py"});
  ASSERT_EQ(printed.status, 0) << printed.text;
  EXPECT_EQ(os::read_file(folder_.path() / "bench.toml"), captured_result().experiment.toml.text);
  EXPECT_EQ(os::read_file(folder_.path() / capture_name / "launches"), "data");
  EXPECT_TRUE(says(call({"init", "--", "python", "bench.py"}).text, {"replaces nothing"}));
  EXPECT_THAT(worker_->tasks(), ElementsAre(Task::capture));

  EXPECT_TRUE(says(call({"forget"}).text, {"Deleted", "cached"}));
  EXPECT_TRUE(std::filesystem::exists(folder_.path() / capture_name));
  EXPECT_TRUE(says(call({"forget", "bench.toml"}).text, {"Deleted " + capture_name}));
  EXPECT_FALSE(std::filesystem::exists(folder_.path() / capture_name));
}

TEST_F(ProgramCommands, ElsewhereTheFolderIsStatedAndTheCaptureStaysThere) {
  const Printed printed = call_there("init", {"--cwd", "/only/there", "--", "./bench"});
  ASSERT_EQ(printed.status, 0) << printed.text;
  EXPECT_TRUE(says(printed.text, {"in /only/there, and is not copied"}));
  EXPECT_EQ(call_there("forget", {"bench.toml"}).text, "Done there.\n");
  EXPECT_THAT(worker_->tasks(), ElementsAre(Task::capture, Task::keep, Task::forget));
  EXPECT_EQ(worker_->requests().at(1).experiment.parsed.capture, capture_name);
  EXPECT_FALSE(std::filesystem::exists(folder_.path() / capture_name));
}

TEST_F(ProgramCommands, CommandsAndHostFlagsFromAFileNeedConsent) {
  const std::string toml = captured_result().experiment.toml.text + "# mine\n";
  folder_.put("bench.toml", toml);
  folder_.put("bare.toml", "[program]\ncommands = ['./a']\n");
  folder_.put("k.cu", "__global__ void k() {}\nint main() {}\n");
  folder_.put("flags.toml", "source = 'k.cu'\n[program]\nflags = ['-Xcompiler=-fplugin=x.so']\n");
  EXPECT_TRUE(says(call({"run", "bench.toml", "--capture"}).text, {"python bench.py", "--allow-commands"}));
  EXPECT_TRUE(says(call({"run", "flags.toml", "--capture"}).text, {"-fplugin=x.so", "--allow-commands"}));
  EXPECT_TRUE(says(call({"run", "bare.toml"}).text, {"Add --capture"}));
  EXPECT_EQ(call({"run", "bench.toml"}).status, 0);
  EXPECT_THAT(worker_->tasks(), ElementsAre(Task::run));

  EXPECT_EQ(call({"run", "bench.toml", "--capture", "--allow-commands"}).status, 0);
  EXPECT_THAT(worker_->tasks(), ElementsAre(Task::run, Task::capture, Task::run));
  EXPECT_EQ(os::read_file(folder_.path() / "bench.toml"), toml);
}

TEST_F(ProgramCommands, TheFirstInterruptStopsTheProgramAndTheRunGoesOn) {
  worker_.emplace(captured_result(), true);
  const std::unique_ptr<os::Child> child = start_endless_program();
  ASSERT_TRUE(comes_to_say("step 1"));
  ::kill(child->pid(), SIGINT);
  EXPECT_TRUE(child->wait(std::chrono::minutes(1)).value().ok());
  EXPECT_THAT(worker_->tasks(), ElementsAre(Task::capture, Task::enough, Task::run));
  EXPECT_TRUE(says(os::read_file(folder_.path() / "log"), {"Stopping the program", "faster"}));
}

TEST_F(ProgramCommands, TheSecondInterruptCancels) {
  worker_.emplace(captured_result(), true);
  os::write_file(worker_->path().parent_path() / "captured", "");
  const std::unique_ptr<os::Child> child = start_endless_program();
  ASSERT_TRUE(comes_to_say("step 1"));
  ::kill(child->pid(), SIGINT);
  ASSERT_TRUE(comes_to_say("Stopping the program"));
  ::kill(child->pid(), SIGINT);
  EXPECT_EQ(child->wait(std::chrono::minutes(1)).value().code, 130);
  EXPECT_THAT(worker_->tasks(), ElementsAre(Task::capture, Task::enough, Task::cancel));
}

}  // namespace
}  // namespace warpmeter::test
