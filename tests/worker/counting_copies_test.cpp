#include "worker/counting_copies.hpp"

#include <gmock/gmock.h>

#include "compile/compiling.hpp"
#include "text/strings.hpp"

namespace warpmeter::test {
namespace {

using worker::LaunchCode;

class CountingCopies : public Compiling {
 protected:
  /// New objects each time, as in each run.
  static std::vector<LaunchCode> launch_of(const compile::Built& built) {
    const auto code = std::make_shared<const Code>(code_of(built));
    return {{std::make_shared<const CodeObject>(CodeObject{"", {{code->symbol, code}}}), code, built.module}};
  }

  std::vector<compile::Built> built_ =
      build("__global__ void one(int* out) { *out = 1; }\n__global__ void two(int* out) { *out = 2; }");
  worker::CountingCopies copies_;
};

TEST_F(CountingCopies, ServeTheNextRunOfTheSameCodeAndNoLaterOne) {
  const auto one = copies_.of(launch_of(built_[0])).value();
  const auto two = copies_.of(launch_of(built_[1])).value();
  EXPECT_THAT(one.get().ptx.kernels(), testing::ElementsAre(code_of(built_[0]).symbol));
  EXPECT_THAT(two.get().ptx.kernels(), testing::ElementsAre(code_of(built_[1]).symbol));
  EXPECT_TRUE(contains(one.get().object.cubin, ptx::ProbedPtx::variable));

  copies_.start_only(std::array{launch_of(built_[0])});
  EXPECT_EQ(&copies_.of(launch_of(built_[0])).value().get(), &one.get());
  EXPECT_NE(&copies_.of(launch_of(built_[1])).value().get(), &two.get());
}

TEST_F(CountingCopies, AreMadeAnewForAnEditedKernelOfTheSameName) {
  const auto before = copies_.of(launch_of(built_[0])).value();
  const auto after = copies_.of(launch_of(build("__global__ void one(int* out) { *out = 4711; }").front())).value();
  EXPECT_FALSE(contains(before.get().ptx.text(), "4711"));
  EXPECT_TRUE(contains(after.get().ptx.text(), "4711"));
}

TEST_F(CountingCopies, AreTriedAgainAfterAFailure) {
  std::filesystem::remove_all(scratch_.path());
  EXPECT_ANY_THROW(copies_.of(launch_of(built_[0])).value().get());
  std::filesystem::create_directory(scratch_.path());
  copies_.start_only(std::array{launch_of(built_[0])});
  EXPECT_FALSE(copies_.of(launch_of(built_[0])).value().get().object.cubin.empty());
}

TEST_F(CountingCopies, NeedThePtxOfOneCompile) {
  std::vector<LaunchCode> code = launch_of(built_[0]);
  code.push_back(launch_of(build("__global__ void three() {}").front()).front());
  EXPECT_FALSE(copies_.of(code));
  EXPECT_FALSE(copies_.of({}));
}

}  // namespace
}  // namespace warpmeter::test
