#include <gmock/gmock.h>

#include "plan/shape.hpp"
#include "support/programs.hpp"
#include "workflow/workflow.hpp"

namespace warpmeter::workflow {
namespace {

using testing::HasSubstr;

constexpr const char* macro_kernel = R"(
template <int Side> __global__ void scale(float* out, int n) {
  extern __shared__ float cells[];
  cells[threadIdx.x] = 2;
  for (int i = 0; i < EACH; ++i) out[(blockIdx.x * EACH + i) * Side * Side + threadIdx.x] = cells[threadIdx.x];
}
void launch(float* out, int n) { scale<TILE><<<n / (TILE * TILE * EACH), TILE * TILE, TILE * TILE * 4>>>(out, n); }
)";

/// A real worker compiles, and the run is only noted.
class MacroAxes : public testing::Test {
 protected:
  Report sweep(const std::string& source, const std::vector<Axis>& axes) {
    return perform({.request = {.experiment = test::bundle_of("", source), .options = {.sweeps = axes}},
                    .launches = Launches::guessed},
                   [this](const protocol::Request& request) {
                     if (request.task == protocol::Task::inspect) return client_.ask(request);
                     experiment_ = request.experiment.parsed;
                     return client::Answer{};
                   });
  }

  client::Client client_;
  Experiment experiment_;
};

TEST_F(MacroAxes, TheLaunchAndTheTemplateFollowEachMacroWhetherOrNotTheSourceDefinesIt) {
  const Report report = sweep(std::string("#define TILE 16  // a side\n") + macro_kernel,
                              {{"TILE", {"4", "8", "16", "32"}}, {"EACH", {"1", "2", "4"}}});
  ASSERT_EQ(report.answer.outcome, protocol::Outcome::done) << report.problem();
  const RunOptions unprobed{.set = {{"TILE", "32"}, {"EACH", "4"}}};
  const Shape shape = plan::evaluate_shape(experiment_, experiment_.variants.at(0), unprobed, 1).shape;
  EXPECT_EQ(shape.block[0], 1024);
  EXPECT_EQ(shape.shared_bytes, 4096);
  EXPECT_EQ(shape.grid[0] * 4096, shape.params.at("n"));
  const VariantSpec compiled = plan::specialised(experiment_, experiment_.variants.at(0), unprobed, 1);
  EXPECT_EQ(compiled.kernel, "scale<32>");
  EXPECT_THAT(compiled.flags, testing::UnorderedElementsAre("-DTILE=32", "-DEACH=4"));
}

TEST_F(MacroAxes, AConstantIsRefusedWithItsRemedy) {
  const Report report =
      sweep(std::string("constexpr int TILE = 16, EACH = 1;\n") + macro_kernel, {{"EACH", {"1", "2"}}});
  EXPECT_EQ(report.answer.outcome, protocol::Outcome::bad_input);
  EXPECT_THAT(report.problem(), HasSubstr("#define EACH"));
}

}  // namespace
}  // namespace warpmeter::workflow
