#include "formats/experiment_file.hpp"
#include "plan/arguments.hpp"
#include "plan/extent.hpp"
#include "plan/sweep.hpp"
#include "support/errors.hpp"

namespace warpmeter::test {
namespace {

Experiment covering(const std::string& more = "") {
  return parse_experiment(
      "source = 'k.cu'\nparams = { n = 1000, threads = [64, 128] }\n"
      "launch = { block = 'threads', grid = 'ceil(n / threads)', shared_bytes = '4 * block_size' }\n" +
          more,
      "e.toml");
}

Shape shape_of(const RunOptions& options, const std::string& variant = "") {
  const Experiment experiment = covering("[[variant]]\nkernel = 'k'\n" + variant);
  return plan::evaluate_shape(experiment, experiment.variants[0], options, 132).shape;
}

TEST(Shape, AChosenBlockStillCoversTheWork) {
  const Shape shape = shape_of({.block = "10x10"});
  EXPECT_EQ(shape.block, (Dim3{10, 10, 1}));
  EXPECT_EQ(shape.grid, (Dim3{10, 1, 1}));
  EXPECT_EQ(shape.shared_bytes, 400);
  EXPECT_EQ(shape.params, (ParamValues{{"n", 1000}, {"threads", 100}}));
}

TEST(Shape, KnowsTheDeviceAndTheChosenValues) {
  EXPECT_EQ(shape_of({.grid = "2 * sm_count"}).grid[0], 264);
  EXPECT_EQ(shape_of({.set = {{"n", "1e6"}}}).grid[0], 15625);
  EXPECT_EQ(shape_of({}, "work.items = 'thread_count'").work_items, 1024);
}

TEST(Shape, AVariantsOwnValueOutranksTheRuns) {
  EXPECT_EQ(shape_of({.set = {{"n", "1e6"}}}, "params.n = 64").grid[0], 1);
}

TEST(Shape, MistakesNeedNoGpuToBeFound) {
  const auto complaint = [](const RunOptions& options) {
    return error_of([&] { plan::check_shapes(covering(), options); });
  };
  EXPECT_TRUE(says(complaint({.block = "0"}), {"block is 0", "at least 1"}));
  EXPECT_TRUE(says(complaint({.grid = "blocks"}), {"“blocks”"}));
  EXPECT_EQ(complaint({.grid = "sm_count / 2", .block = "32"}), "(no error)");
  EXPECT_EQ(complaint({.sweeps = {{"block", {"0", "32"}}}}), "(no error)");
  EXPECT_TRUE(
      says(error_of([] { plan::check_shapes(parse_experiment("source = 'k.cu'", "e.toml"), {}); }), {"--block"}));
}

TEST(Sweep, AChoiceTakesOverTheListThatItFixes) {
  const Axis threads{"threads", {"64", "128"}};
  const Axis blocks{"block", {"32", "16x16"}};
  const Axis sizes{"n", {"1", "2", "3"}};
  EXPECT_EQ(plan::axes_of(covering(), {.sweeps = {sizes}}), (std::vector{threads, sizes}));
  EXPECT_EQ(plan::axes_of(covering(), {.sweeps = {blocks}}), std::vector{blocks});
  EXPECT_TRUE(plan::axes_of(covering(), {.block = "32"}).empty());
  EXPECT_TRUE(plan::axes_of(covering(), {.set = {{"threads", "32"}}}).empty());
  EXPECT_EQ(plan::options_at({.sweeps = {blocks, sizes}}, {blocks, sizes}, 5),
            (RunOptions{.block = "16x16", .set = {{"n", "3"}}}));
}

TEST(Sweep, BadChoicesAreExplained) {
  const auto complaint = [](const RunOptions& options) {
    return error_of([&] { plan::axes_of(covering(), options); });
  };
  EXPECT_TRUE(says(complaint({.set = {{"thread", "1"}}}), {"e.toml", "Did you mean “threads”?"}));
  EXPECT_TRUE(says(complaint({.block = "1", .sweeps = {{"block", {"2"}}}}), {"Keep one"}));
  EXPECT_TRUE(says(complaint({.sweeps = {{"n", plan::sweep_values("1..1e12:1", "n")}}}), {"more than 10000 points"}));
}

const Layout one_float{"float", 4, {{"", 0, Scalar::f32}}};
const Parameter count{"n", {"int", 4, {{"", 0, Scalar::i32}}}};
const Parameter input{"in", {"float*", 8, {}, true}, {{"", 0, one_float}}};
const Parameter dims{"dim", {"short2", 4, {{".x", 0, Scalar::i16}, {".y", 2, Scalar::i16}}}};
const Parameter image{"image", {"Image", 16, {{".gain", 8, Scalar::f64}}, true}, {{".pixels", 0, one_float}}};

/// The lines of `args` start at line 5.
Launch launch_of(const Code& code, const std::string& args) {
  const Experiment experiment = covering("[args]\n" + args + "\n[[variant]]\nkernel = 'k'");
  const VariantSpec& variant = experiment.variants[0];
  plan::check_args_are_named(experiment, experiment.setup.args, std::array{&code});
  plan::BufferPlanner buffers;
  return plan::plan_launch(experiment, variant, code, plan::evaluate_shape(experiment, variant, {}, 1), buffers);
}

TEST(Arguments, ValuesBecomeBytesByNameOrPosition) {
  for (const char* args : {"n = '-n'\ndim = [3, 'threads']", "0 = -1000\n1 = { x = 3, y = 64 }"}) {
    const Launch launch = launch_of({.parameters = {count, dims}}, args);
    EXPECT_EQ(load(Scalar::i32, launch.arguments.at(0).bytes.data()), -1000);
    EXPECT_EQ(load_bits(Scalar::u32, launch.arguments.at(1).bytes.data()), (64 << 16) + 3);
  }
}

TEST(Arguments, OnlyAnAtomicOnTheGridsBarrierMakesALaunchCooperative) {
  const auto cooperative = [](const std::string& line) {
    return launch_of({.ptx = {{"mov.u32 %r1, %envreg1;"}, {line}}}, "").cooperative;
  };
  EXPECT_TRUE(cooperative("atom.add.release.gpu.u32 %r2,[%rd1],%r3;"));
  EXPECT_TRUE(cooperative("@%p1 red.release.gpu.add.u32 [%rd1], %r3;"));
  EXPECT_FALSE(cooperative("ld.shared.f32 %f1, [%r2];"));
  EXPECT_FALSE(cooperative("bar.red.or.pred %p1, 0, %p2;"));
}

TEST(Arguments, PointersBecomeBuffers) {
  const Launch launch = launch_of({.parameters = {input, image}},
                                  "in = { count = '2 * n', fill = 'uniform', min = -1, max = 1 }\n"
                                  "image = { gain = 0.5, pixels = { count = 4, fill = 7 } }");
  const BufferPlan& in = launch.arguments.at(0).pointers.at(0).buffer;
  const BufferPlan& pixels = launch.arguments.at(1).pointers.at(0).buffer;
  EXPECT_EQ(in.bytes(), 8000);
  EXPECT_EQ(in.min, -1);
  EXPECT_EQ(pixels.name, "image.pixels");
  EXPECT_EQ(pixels.fill, Fill::constant);
  EXPECT_EQ(pixels.min, 7);
  EXPECT_NE(in.seed, pixels.seed);
  EXPECT_EQ(load(Scalar::f64, &launch.arguments[1].bytes.at(8)), 0.5);
}

TEST(Arguments, ZeroIsANullPointer) {
  const ArgumentPlan null = launch_of({.parameters = {input}}, "in = 0").arguments.at(0);
  EXPECT_TRUE(null.pointers.empty());
  EXPECT_EQ(null.bytes, std::vector<std::byte>(8));
}

TEST(Arguments, AVariableIsFilledOnlyWhenNamed) {
  const Launch launch = launch_of({.symbols = {{"lut", "_Zlut", one_float, 256}, {"gain", "gain", one_float, 1}}},
                                  "lut = { fill = 'ramp' }");
  EXPECT_TRUE(launch.symbols.at(0).filled);
  EXPECT_EQ(launch.symbols[0].buffer.count, 256);
  EXPECT_FALSE(launch.symbols.at(1).filled);
}

TEST(Arguments, EachMistakeHasItsRemedy) {
  const std::vector<std::tuple<Parameter, const char*, const char*>> mistakes{
      {count, "", "Add a line such as: n = 1"},
      {count, "n = 1\nm = 1", "e.toml:6: no kernel has a parameter “m”"},
      {count, "n = 1.5", "ceil"},
      {count, "n = '1 << 31'", "does not fit its type, int32"},
      {count, "n = [1, 2]", "put the list in [params]"},
      {count, "n = { count = 1 }", "e.toml:5: k takes n by value"},
      {input, "", "in = { count = 1024"},
      {input, "in = 5", "e.toml:5: in is a pointer"},
      {input, "in = { count = 0 }", "in.count is 0"},
      {input, "in = { count = 1e15 }", "Lower its count"},
      {input, "in = { count = 1, fill = 'ramp', min = 2, max = 1 }", "Swap them"},
      {image, "image.pixels = 0", "image.gain = 1"},
      {{"p", input.type, {{"", 0, input.type}}}, "p = { count = 1 }", "Pass flat arrays"}};
  for (const auto& mistake : mistakes) {
    const std::string error =
        error_of([&] { launch_of({.parameters = {std::get<0>(mistake)}}, std::get<1>(mistake)); });
    EXPECT_TRUE(says(error, {std::get<2>(mistake)}));
  }
}

}  // namespace
}  // namespace warpmeter::test
