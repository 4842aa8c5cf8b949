#pragma once

#include <map>

#include "lineup/replay_plan.hpp"
#include "model/proposal.hpp"
#include "os/files.hpp"

namespace warpmeter::test {

/// Builds the capture of a program that never ran, with real pages, for testing what is made of one.
class MadeUpProgram {
 public:
  static constexpr std::uint64_t usual_bytes = 16384;

  /// A buffer is an allocation of floats, which is named by its address. A `seed` of 0 gives zeros.
  std::uint64_t allocate(std::uint32_t seed = 0, std::uint64_t bytes = usual_bytes);
  void copy_to(std::uint64_t buffer, std::uint32_t seed);
  /// The same seed gives the same numbers as floats and as doubles.
  template <class Real = float>
  os::PageId contents(std::uint32_t seed, std::uint64_t bytes);

  struct Call {
    std::vector<std::uint64_t> reads;
    std::vector<std::uint64_t> writes;
    std::int32_t number = 0;
    std::uint32_t result = 0;  ///< The seed of what it writes; by default one of its own.
    std::uint64_t blocks = 16;
  };

  /// A kernel with no source, whose arguments are those buffers and the number.
  CapturedLaunch& launch(const std::string& symbol, const Call& call);
  /// One of the reduction ladder's, which take (in, out, n).
  CapturedLaunch& launch_own(const std::string& kernel, std::uint64_t in, std::uint64_t out, std::int32_t n);
  /// The launches from now on are in a range of that name; with none, in no range.
  void enter_range(const std::string& name);

  /// As the experiment that a worker would write.
  Bundle proposed();
  /// "group: name" for each ticked variant, or just the name where there is no group.
  std::vector<std::string> ticked();
  [[nodiscard]] lineup::ReplaySource source();

  Capture capture;
  lineup::OwnKernels kernels;
  std::vector<std::string> notes;  ///< Of the last proposal.

 private:
  os::ScratchFolder folder_;
  os::PageWriter writer_{folder_.path(), "test"};
  std::optional<os::PageReader> reader_;
  std::map<std::uint64_t, CapturedMemory> memory_;
  std::optional<RangeMark> range_;
  bool copied_ = false;
};

}  // namespace warpmeter::test
