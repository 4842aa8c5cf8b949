#include "measure/access_survey.hpp"

#include <algorithm>

#include "measure/contents.hpp"

namespace warpmeter::measure {
namespace {

class AccessSurvey {
 public:
  AccessSurvey(Job& job, const Shape& shape, const Helpers& helpers) : job_(&job), helpers_(&helpers) {
    job.warm_up();
    for (const Job::Binding& binding : job.bindings()) {
      Buffer& buffer = *binding.buffer;
      const Contents contents{buffer.plan().element, buffer.plan().count, buffer.address()};
      pieces_.push_back({&buffer, buffer.digest(),
                         binding.written ? summarise(helpers, contents, buffer.original()).facts.extent : 0});
    }
    double changed = 0;
    for (const Piece& piece : pieces_) changed += static_cast<double>(piece.changed);
    seems_idle_ = changed < volume(shape.grid) * volume(shape.block);
  }

  void find_unsteady() {
    launch([] {});
    for (Piece& piece : pieces_) piece.steady = piece.buffer->digest() == piece.digest;
  }

  SurveyedAccess of(const PlacedBuffer& placed, bool alters) {
    const auto piece =
        std::ranges::find_if(pieces_, [&](const Piece& each) { return each.buffer->plan() == placed.buffer; });
    if (piece == pieces_.end()) return {placed.access, placed.buffer.bytes()};
    Buffer& buffer = *piece->buffer;
    const std::uint64_t room = buffer.plan().bytes();
    const auto in_words = [&](std::uint64_t bytes) { return std::min(room, (bytes + 3) / 4 * 4); };
    if (!alters || !placed.access.reads()) {
      const bool known_end = placed.symbol.empty() && piece->changed > 0;
      return {{placed.access.loads, placed.access.stores || piece->changed > 0},
              known_end ? in_words(piece->changed) : room};
    }

    launch([&] { buffer.overwrite(0); });
    const std::uint64_t written = std::max(piece->changed, helpers_->damage(buffer.address(), room, 0));
    const bool matters = std::ranges::any_of(pieces_, [&](const Piece& other) {
      return &other != &*piece && (other.steady ? other.buffer->digest() != other.digest : written == 0);
    });
    if (written == 0 && !starts_with_zeros(buffer)) return {{.loads = matters}, room};
    if (written == 0) return of_zeros(buffer, matters);
    const std::uint64_t from_zeros = helpers_->digest(buffer.address(), written);
    launch([] {});
    if (matters || helpers_->digest(buffer.address(), written) != from_zeros) return {{true, true}, in_words(written)};

    // The output may end in zeros. Beside another, it may be a workspace with flags that blocks wait on.
    if (std::ranges::any_of(pieces_, [&](const Piece& other) { return &other != &*piece && other.changed > 0; }))
      return {{.stores = true}, in_words(written)};
    constexpr std::uint64_t poison = 0x5b5b5b5b5b5b5b5b;
    const std::uint64_t tail = std::min<std::uint64_t>(room - written, 64 << 10);
    if (tail > 0) launch([&] { helpers_->fill(buffer.address() + written, tail, poison); });
    return {{.stores = true}, written + (tail > 0 ? helpers_->damage(buffer.address() + written, tail, poison) : 0)};
  }

 private:
  struct Piece {
    Buffer* buffer = nullptr;
    std::uint64_t digest = 0;   ///< After the launch as it was.
    std::uint64_t changed = 0;  ///< One past the last byte that this changed.
    bool steady = true;
  };

  /// What lies further in may be the next tensor.
  [[nodiscard]] bool starts_with_zeros(const Buffer& buffer) const {
    return helpers_->damage(buffer.original(), std::min<std::uint64_t>(buffer.plan().bytes(), 4096), 0) == 0;
  }

  /// Zeros that stayed zeros were written if they come back over ones, and are otherwise taken as read. A launch that
  /// has plainly done its work elsewhere is spared the trial: its zeros may be flags that its blocks wait on.
  SurveyedAccess of_zeros(Buffer& buffer, bool matters) {
    // The least that is not zero as an index of any width.
    constexpr std::uint64_t ones = 1;
    const std::uint64_t room = buffer.plan().bytes();
    if (!seems_idle_) return {{.loads = true}, room};
    launch([&] { helpers_->fill(buffer.address(), room, ones); });
    const std::uint64_t end = helpers_->damage(buffer.address(), room, ones);
    if (end == 0) return {{.loads = true}, room};
    return {{.loads = matters || helpers_->damage(buffer.address(), end, 0) != 0, .stores = true},
            std::min(room, (end + sizeof ones - 1) / sizeof ones * sizeof ones)};
  }

  /// On other data a kernel may write anywhere.
  void launch(const std::function<void()>& change) {
    job_->restore();
    change();
    for (const Piece& piece : pieces_) piece.buffer->mark_written();
    job_->launch();
  }

  Job* job_;
  const Helpers* helpers_;
  std::vector<Piece> pieces_;
  bool seems_idle_ = false;  ///< It changed less than a byte for each thread.
};

}  // namespace

void survey_accesses(Job& job, const Launch& launch, const std::vector<bool>& alterable, const Helpers& helpers,
                     const std::function<void(std::size_t, const SurveyedAccess&)>& found) try {
  constexpr double most_seconds = 2;
  constexpr std::size_t most_pieces = 64;
  AccessSurvey survey(job, launch.shape, helpers);
  const std::size_t pieces = launch.placed.size();
  const bool affordable = pieces <= most_pieces && job.rough_seconds() * static_cast<double>(pieces + 3) < most_seconds;
  for (std::size_t i = 0; i < pieces; ++i) found(i, survey.of(launch.placed[i], false));
  if (!affordable) return;
  survey.find_unsteady();
  for (std::size_t i = 0; i < pieces; ++i) {
    if (alterable[i]) found(i, survey.of(launch.placed[i], true));
  }
} catch (const CudaError& error) {
  throw failure_from(error, job.variant());
}

}  // namespace warpmeter::measure
