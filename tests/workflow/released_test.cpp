// Files that the released version saved. They are never regenerated.
#include <cstdlib>
#include <set>

#include "formats/result_file.hpp"
#include "lesson/course.hpp"
#include "lesson/page.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "plan/buffers.hpp"
#include "report/json.hpp"
#include "support/errors.hpp"
#include "support/programs.hpp"
#include "worker/inputs.hpp"
#include "workflow/workflow.hpp"

namespace warpmeter::test {
namespace {

std::string released(const std::string& name) { return WARPMETER_TEST_DATA "/released/" + name; }

/// Adds the path of each value of `stored` that `saved` lacks or has changed. `saved` may have more keys.
void note_losses(const Json& stored, const Json& saved, const std::string& path, std::vector<std::string>& lost) {
  // These follow from the facts by rules that may improve.
  static const std::set<std::string> derived{"findings", "headlines",        "bounds_ns",
                                             "limit",    "against_baseline", "against_reference"};
  if (stored.is_object() && saved.is_object()) {
    for (const auto& [key, value] : stored.items()) {
      if (!derived.contains(key))
        note_losses(value, saved.contains(key) ? saved.at(key) : Json(), path + "/" + key, lost);
    }
  } else if (stored.is_array() && saved.is_array() && stored.size() == saved.size()) {
    for (std::size_t i = 0; i < stored.size(); ++i)
      note_losses(stored[i], saved[i], path + "/" + std::to_string(i), lost);
  } else if (stored != saved) {
    lost.push_back(path);
  }
}

class ReleasedResult : public testing::TestWithParam<std::string> {
 protected:
  std::string file_ = released(GetParam() + ".json");
  Result result_ = load_result(file_);
};

TEST_P(ReleasedResult, HasItsSourcesCodeTimesAndCounts) {
  EXPECT_EQ(result_.experiment.problem, std::nullopt);
  EXPECT_EQ(result_.experiment.parsed.variants.size(), result_.variants.size());
  EXPECT_THAT(result_.experiment.sources.at(0).text, testing::HasSubstr("__global__"));
  for (const Variant& variant : result_.variants) {
    ASSERT_TRUE(variant.code) << variant.name;
    EXPECT_FALSE(variant.code->instructions.empty());
    ASSERT_EQ(variant.points.size(), point_count(result_.axes));
    for (const Point& point : variant.points) {
      EXPECT_FALSE(point.timing.value().samples_ns.empty());
      if (result_.method.counters_missing) {
        EXPECT_EQ(point.ptx_executed.value().instructions.size(), variant.code->ptx.size());
      } else {
        EXPECT_EQ(point.executed.value().instructions.size(), variant.code->instructions.size());
        EXPECT_FALSE(point.counters.empty());
      }
    }
  }
  EXPECT_EQ(cli({"show", file_}).status, 0);
}

TEST_P(ReleasedResult, SavingItAgainLosesNoFact) {
  std::vector<std::string> lost;
  note_losses(Json::parse(os::read_file(file_)), Json::parse(report::result_json(result_)), "", lost);
  EXPECT_THAT(lost, testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(, ReleasedResult,
                         testing::Values("saxpy", "captured", "with-counters", "two-launches-no-counters"));

TEST(ReleasedExperiment, IsTheOneThatItsResultHolds) {
  for (const std::string name : {"saxpy", "captured"}) {
    const Bundle bundle = workflow::open(released(name + ".toml")).experiment;
    const Result result = load_result(released(name + ".json"));
    EXPECT_TRUE(same_texts(bundle, result.experiment)) << name;
    EXPECT_EQ(bundle.parsed.title, result.title);
  }
  EXPECT_EQ(cli({"inspect", released("saxpy.toml")}).status, 0);
}

TEST(ReleasedExperiment, ItsLessonIsFilledInFromItsResult) {
  const lesson::Course course = lesson::open_course(released("saxpy.toml"));
  ASSERT_TRUE(course.recording);
  ASSERT_EQ(course.lesson.steps.size(), 2);
  const lesson::Page page = page_of(course.lesson.steps[0], course.bundle.parsed, course.recording.get(), 1);
  EXPECT_THAT(page.answer, testing::HasSubstr("float4"));
  EXPECT_EQ(page.listings.size(), 2);
  EXPECT_THAT(page.doubts, testing::IsEmpty());
  EXPECT_EQ(course.lesson.steps[1].chart, lesson::ChartKind::sweep);
}

TEST(ReleasedExperiment, ACapturedOneSaysThatItsInputsAreMissing) {
  const protocol::Request request = workflow::open(released("captured.toml"));
  const Experiment& experiment = request.experiment.parsed;
  const plan::Names names{{"K", 2048}};
  const plan::ArgScope scope{experiment.file, experiment.setup.args, &names};
  // The machine that made the capture has the inputs in its own store.
  const os::ScratchFolder empty_store;
  const std::string usual = os::environment("XDG_CACHE_HOME").value_or("");
  ::setenv("XDG_CACHE_HOME", empty_store.path().c_str(), 1);
  const std::string message = error_of([&] {
    plan::BufferPlanner(worker::content_finder(request, nullptr))
        .plan(scope, "A", scope.args.at("A"), {"half", 2, {{.scalar = Scalar::f16}}});
  });
  ::setenv("XDG_CACHE_HOME", usual.c_str(), 1);
  EXPECT_TRUE(says(message, {"captured.toml:20", "not on the GPU's machine", "Capture"}));
}

}  // namespace
}  // namespace warpmeter::test
