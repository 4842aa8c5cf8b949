#include "workflow/source_edits.hpp"

#include <fmt/core.h>

#include "formats/bundle_file.hpp"
#include "formats/experiment_edit.hpp"
#include "formats/experiment_file.hpp"
#include "library/library.hpp"
#include "plan/shape.hpp"
#include "support/errors.hpp"
#include "support/programs.hpp"
#include "text/strings.hpp"
#include "workflow/run_command.hpp"
#include "workflow/workflow.hpp"

namespace warpmeter::workflow {
namespace {

using test::says;
using testing::ElementsAre;

std::string kernel_1d(const std::string& name, const std::string& more = "", const std::string& value = "in[i]") {
  return fmt::format(
      "__global__ void {}(const float* in, float* out, int n{}) {{\n"
      "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n  if (i < n) out[i] = {};\n}}\n",
      name, more, value);
}

constexpr const char* kernel_2d = R"(__global__ void square(float* cells, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n) cells[y * n + x] = 1;
}
)";

/// A proposal for a real source, which is then edited.
class EditedSource : public testing::Test {
 protected:
  Report perform_job(Job job) {
    return perform(std::move(job), [this](const protocol::Request& request) { return client_.ask(request); });
  }

  void propose(const std::string& source) {
    bundle_ = perform_job({.request = {.experiment = parse_bundle(bare_toml("k.cu"), {{"k.cu", source}})},
                           .launches = Launches::guessed,
                           .only_propose = true})
                  .proposed.value()
                  .experiment;
  }

  void type(const std::function<void(ExperimentEdit&)>& change) {
    ExperimentEdit edit(bundle_.toml);
    change(edit);
    bundle_ = parse_bundle({bundle_.toml.path, edit.text()}, bundle_.sources);
  }

  /// Returns the notes.
  std::string edit(const std::string& source) {
    const std::vector<TextFile> before = std::exchange(bundle_.sources, {{"k.cu", source}});
    if (!kernels_changed(before, bundle_)) return "unchanged";
    const Report report = perform_job({.request = {.experiment = bundle_}, .earlier = EarlierSources{before, ""}});
    if (!report.proposed) return "not compiled";
    bundle_ = report.proposed->experiment;
    return joined(report.proposed->notes, "\n");
  }

  [[nodiscard]] std::vector<std::string> kernels() const {
    std::vector<std::string> names;
    names.reserve(bundle_.parsed.variants.size());
    for (const VariantSpec& variant : bundle_.parsed.variants) names.push_back(variant.kernel);
    return names;
  }

  [[nodiscard]] warpmeter::Setup setup(std::size_t variant) const {
    return setup_of(bundle_.parsed, bundle_.parsed.variants.at(variant));
  }
  [[nodiscard]] BufferSpec buffer(std::size_t variant, const std::string& name) const {
    return std::get<BufferSpec>(setup(variant).args.at(name).content);
  }

  Bundle bundle_;
  client::Client client_{client::Route{.command = client::local_worker(), .environment = {test::no_gpu}}};
};

TEST_F(EditedSource, ANewKernelSharesWhatTheUserTypedAndGetsGuessesForTheRest) {
  propose(kernel_1d("slow"));
  type([](ExperimentEdit& edit) {
    edit.set_param({}, {"n", {"1000"}});
    edit.set_launch({}, LaunchKey::block, "64");
    edit.set_arg({}, "in", {BufferSpec{.count = "n", .fill = Fill::ramp}});
  });
  EXPECT_TRUE(
      says(edit(kernel_1d("slow") + kernel_1d("fast", ", float scale", "scale * in[i]")), {"“fast” is now a variant"}));
  EXPECT_THAT(kernels(), ElementsAre("slow", "fast"));
  EXPECT_EQ(buffer(1, "in").fill, Fill::ramp);
  EXPECT_EQ(setup(1).launch.block, "64");
  EXPECT_THAT(setup(1).params.at(0).values, ElementsAre("1000"));
  EXPECT_TRUE(says(bundle_.toml.text, {"scale = 0.5  # guess: "}));
}

TEST_F(EditedSource, AKernelOfAnotherFormGetsASizeOfItsOwn) {
  propose(kernel_1d("line"));
  const warpmeter::Setup before = setup(0);
  edit(kernel_2d + kernel_1d("line"));
  ASSERT_THAT(kernels(), ElementsAre("line", "square"));
  EXPECT_EQ(setup(0).launch.grid, before.launch.grid);
  EXPECT_EQ(setup(0).params.at(0).values, before.params.at(0).values);
  EXPECT_THAT(setup(1).params.at(1).values, ElementsAre("2048"));
  EXPECT_THAT(std::get<ValueSpec>(setup(1).args.at("n").content), ElementsAre("n_2"));
  EXPECT_TRUE(says(buffer(1, "cells").count.value(), {"n_2 * n_2"}));
  EXPECT_NO_THROW(plan::check_expressions(bundle_.parsed));
}

TEST_F(EditedSource, GuessesFollowASignatureAndTypedValuesStay) {
  propose(kernel_1d("k", ", float bias", "in[i] + bias"));
  type([](ExperimentEdit& edit) { edit.set_arg({}, "out", {BufferSpec{.count = "2 * n"}}); });
  const std::string ints =
      replaced(kernel_1d("k", ", const int* keys", "in[i] + keys[i]"), "const float* in", "const int* in");
  EXPECT_TRUE(says(edit(ints), {"“keys”", "“in”", "“bias”"}));
  EXPECT_FALSE(setup(0).args.contains("bias"));
  EXPECT_EQ(buffer(0, "in").max, buffer(0, "keys").max);
  EXPECT_EQ(buffer(0, "out").count, "2 * n");

  edit(replaced(ints, "out", "sums"));
  EXPECT_EQ(buffer(0, "sums").count, "2 * n");
  EXPECT_FALSE(setup(0).args.contains("out"));
}

TEST_F(EditedSource, TheGridFollowsABodyThatIsWrittenLater) {
  propose(kernel_1d("a"));
  edit(kernel_1d("a") + "__global__ void b(const float* in, float* out, int n) { out[threadIdx.x] = 0; }\n");
  EXPECT_NE(setup(1).launch.grid, setup(0).launch.grid);
  edit(kernel_1d("a") + kernel_1d("b"));
  EXPECT_FALSE(bundle_.parsed.variants.at(1).overrides.launch.grid);
  EXPECT_EQ(buffer(1, "in"), buffer(0, "in"));
}

TEST_F(EditedSource, AVariantIsRenamedAndRemovedWithItsKernelUnlessItHasSettings) {
  propose(kernel_1d("a") + kernel_1d("b") + kernel_1d("c"));
  type([](ExperimentEdit& edit) { edit.set_launch(1, LaunchKey::block, "32"); });
  edit(kernel_1d("a") + kernel_1d("better") + kernel_1d("c"));
  EXPECT_EQ(bundle_.parsed.variants.at(1).name, "better");
  EXPECT_EQ(setup(1).launch.block, "32");
  edit(kernel_1d("a"));
  EXPECT_THAT(kernels(), ElementsAre("a", "better"));
}

TEST_F(EditedSource, OrdinaryEditsRemovedVariantsAndErrorsChangeNothing) {
  propose(kernel_1d("a") + kernel_1d("b"));
  EXPECT_EQ(unlisted_kernels_note(bundle_), "");
  type([](ExperimentEdit& edit) { edit.remove_variant(1); });
  EXPECT_TRUE(says(unlisted_kernels_note(bundle_), {"No variant runs “b”"}));
  const TextFile toml = bundle_.toml;
  EXPECT_EQ(edit(kernel_1d("a", "", "2 * in[i]") + kernel_1d("b", ", int more")), "unchanged");
  EXPECT_EQ(edit(kernel_1d("a") + kernel_1d("c", "", "oops")), "not compiled");
  EXPECT_EQ(bundle_.toml, toml);
}

TEST_F(EditedSource, AnExperimentWrittenByHandOnlyGainsWhatItLacks) {
  bundle_ = test::bundle_of(R"(
launch = { grid = 4, block = 256 }
args = { 0 = { count = 1024 }, out = { count = 1024 }, n = 1024 }
[[variant]]
kernel = "a"
)",
                            kernel_1d("a"));
  edit(kernel_1d("a", ", float bias", "bias") + kernel_1d("b"));
  EXPECT_THAT(kernels(), ElementsAre("a", "b"));
  EXPECT_EQ(setup(1).launch.grid, "4");
  EXPECT_EQ(setup(1).args.size(), 4);
  EXPECT_TRUE(setup(0).args.contains("bias"));
}

TEST_F(EditedSource, ARivalOfATemplateCompilesToTheSameCode) {
  bundle_ = library::find("three-loops")->bundle;
  const Rival rival = rival_of(bundle_, "", 0, "fair");
  EXPECT_TRUE(says(split(rival.source.text, '\n').at(rival.line - 1), {"template <"}));
  const Result result =
      client_.ask({.task = protocol::Task::inspect, .experiment = parse_bundle(rival.toml, {rival.source})}).result;
  const Variant& copy = result.variants.back();
  EXPECT_EQ(copy.key(), (VariantKey{"fair", rival.name}));
  ASSERT_TRUE(copy.code) << copy.build_log;
  const Variant& original = *std::ranges::find(result.variants, "fair", &Variant::group);
  EXPECT_NE(copy.code->symbol, original.code->symbol);
  EXPECT_EQ(copy.code->instructions.size(), original.code->instructions.size());
  EXPECT_TRUE(says(test::error_of([] { rival_of(test::bundle_of("", "int x;"), "k.cu", 1, ""); }),
                   {"no kernel", "__global__"}));
}

TEST(EqualCommand, ItsFlagsAreThoseThatTheCommandLineTakes) {
  EXPECT_EQ(run_command({"transpose"}), "warpmeter-cli run transpose");
  const std::string command =
      run_command({.target = "three-loops",
                   .options = {.block = "32, 8",
                               .sweeps = {{"grid", {"1", "8"}}},
                               .cache = Cache::warm,
                               .timer = Timer::events,
                               .timeout_seconds = 2.5,
                               .counters = false,
                               .extra_metrics = {"sm__cycles_elapsed.max"},
                               .device = 1,
                               .check = {.rtol = 1e-3},
                               .cuts = false},
                   .baseline = "10 in body",
                   .tolerance = 0.07,
                   .all_variants = true,
                   .remote = client::Remote{.kind = client::RemoteKind::command, .command = "env A=1"}});
  EXPECT_TRUE(
      says(command, {"--block '32, 8'", "grid=1,8", "--baseline '10 in body'", "--tolerance 7 ", "--via 'env A=1'"}));
  const Words words = split_words(command);
  EXPECT_EQ(test::cli({words.begin() + 1, words.end()}, {test::no_gpu}).status, 3)
      << "accepted, and only a GPU is lacking";
}

}  // namespace
}  // namespace warpmeter::workflow
