#include <gtest/gtest.h>

#include "protocol/apply.hpp"
#include "support/programs.hpp"
#include "worker/collectors.hpp"
#include "worker/gpu_lock.hpp"

namespace warpmeter::worker {
namespace {

TEST(GpuCodeObject, ACubinAloneIsTimedCountedAndChecked) {
  WARPMETER_NEEDS_GPU();
  const os::ScratchFolder scratch;
  const Device device = measure::describe_device(0);
  // Not a worker's Resources, which start copies of the running program to compile beside it.
  compile::ModuleCache compiler(compile::find_toolkit(), scratch.path());
  const auto cubin_of = [&](const std::string& text) {
    return compiler.get({.files = {{"k.cu", text}}, .source = "k.cu", .arch = device.arch()})
        .get()
        ->translation()
        .cubin;
  };
  const CodeObject object{
      cubin_of(R"(extern "C" __global__ void count(int* out) { out[threadIdx.x] = threadIdx.x + 1; })")};
  const BufferPlan out{.name = "out", .element = {"int", 4, {{.scalar = Scalar::i32}}}, .count = 64};
  const Launch launch{
      .shape = {.block = {64, 1, 1}}, .arguments = {{std::vector<std::byte>(8), {{.buffer = out}}}}, .kernel = "count"};
  Preparation preparation{.result = {.device = device, .variants = {{.points = {Point{}}}}},
                          .variants = {{{{std::make_shared<CodeObject>(object)}}, {{launch}}}}};

  Result received = preparation.result;
  const std::atomic<bool> cancelled = false;
  const Link link{[&](const protocol::Event& event) { protocol::apply(event, received); }, {}, &cancelled};
  const GpuLock lock(device, link);
  measure::Gpu gpu(
      device, [&] { return cubin_of(measure::helper_source()); }, [&] { return cubin_of(measure::check_source()); },
      compiler.toolkit().cupti);
  Listings listings(preparation, link);
  measure_all(*gpu_backend({&gpu, &link, &preparation, &listings}), preparation.result, link, {});

  const Point& point = received.variants[0].points[0];
  EXPECT_GE(point.timing.value().samples_ns.size(), 6);
  EXPECT_TRUE(received.method.counters_missing || point.counters.at("warp_instructions") > 0);
  EXPECT_EQ(point.outputs.at(0).facts.value().total, 64 * 65 / 2);
}

}  // namespace
}  // namespace warpmeter::worker
