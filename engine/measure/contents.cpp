#include "measure/contents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace warpmeter::measure {
namespace {

/// One field of every element; or all numbers, where they are of one type and lie side by side.
struct Column {
  numbers::View view;
  Scalar scalar = Scalar::u8;
  std::uint64_t first = 0;  ///< Its place among an element's numbers.
  std::uint64_t each = 1;   ///< How many of those there are.

  [[nodiscard]] std::uint64_t number_at(std::uint64_t i) const {
    return (i / view.run * each) + first + (i % view.run);
  }
  [[nodiscard]] std::uint64_t offset_of(std::uint64_t i) const {
    return (i / view.run * view.stride) + (i % view.run * view.format.size);
  }
};

std::optional<Scalar> only_scalar(const Layout& element) {
  if (element.fields.empty()) return element.holds_pointers ? std::nullopt : std::optional(Scalar::u8);
  const Scalar scalar = element.fields.front().scalar;
  const bool uniform = std::ranges::all_of(element.fields, [&](const Field& each) { return each.scalar == scalar; });
  return uniform && numbers_in(element) * size_of(scalar) == element.size ? std::optional(scalar) : std::nullopt;
}

std::vector<Column> columns_of(const Contents& contents, std::optional<Scalar> flat) {
  if (flat)
    return {{{contents.address, contents.bytes() / size_of(*flat), 1, size_of(*flat), format_of(*flat)}, *flat}};
  std::vector<Column> columns;
  std::uint64_t first = 0;
  for (const Field& field : contents.element.fields) {
    if (field.count == 0) continue;
    const numbers::View view{contents.address == 0 ? 0 : contents.address + field.offset, contents.count * field.count,
                             field.count, contents.element.size, format_of(field.scalar)};
    columns.push_back({view, field.scalar, first, numbers_in(contents.element)});
    first += field.count;
  }
  return columns;
}

/// The mean size of the numbers that are not 0.
double scale_of(const Helpers& helpers, const Column& column) {
  const numbers::Survey survey = helpers.survey(column.view, column.view);
  return survey.ordinary == 0 ? HUGE_VAL : survey.ordinary_magnitude / static_cast<double>(survey.ordinary);
}

Tolerance tolerance_for(const Helpers& helpers, const Column& a, const Column& b, const Standard& standard) {
  if (standard.stated) return *standard.stated;
  if (!is_real(a.scalar) && !is_real(b.scalar)) return {};
  // The smaller scale counts, so that huge wrong values do not excuse themselves.
  const double scale = std::min(scale_of(helpers, a), scale_of(helpers, b));
  const Precision stored = std::max(precision_of(a.scalar), precision_of(b.scalar));
  Tolerance tolerance = default_tolerance(stored, standard.first, standard.second, std::isfinite(scale) ? scale : 0);
  // Below the least normal number, a type has fewer digits, and fast math flushes to 0.
  tolerance.atol += stored == Precision::f64 ? DBL_MIN : stored == Precision::f16 ? 0x1p-23 : FLT_MIN;
  return tolerance;
}

/// With as many digits as tell neighbours apart, and as many on both sides, so that they line up.
std::string exact_text(Scalar scalar, const std::byte* at) {
  const Number value = load(scalar, at);
  if (!is_real(scalar)) return fmt::format("{:.0f}", value);
  return fmt::format("{:#.{}g}", static_cast<double>(value), scalar == Scalar::f64 ? 17 : 1 + (2 * size_of(scalar)));
}

/// Some numbers of a column, fetched to the host.
class Window {
 public:
  Window(const Column& column, std::uint64_t first, std::uint64_t end)
      : column_(&column),
        start_(column.offset_of(first)),
        bytes_(column.offset_of(end - 1) + column.view.format.size - start_) {
    if (column.view.address != 0) check(cu().cuMemcpyDtoH(bytes_.data(), column.view.address + start_, bytes_.size()));
  }

  [[nodiscard]] const std::byte* at(std::uint64_t i) const { return &bytes_[column_->offset_of(i) - start_]; }
  [[nodiscard]] std::uint64_t bits(std::uint64_t i) const { return load_bits(column_->scalar, at(i)); }

 private:
  const Column* column_;
  std::uint64_t start_;
  std::vector<std::byte> bytes_;
};

class Comparer {
 public:
  Comparer(const Helpers& helpers, const Standard& standard, std::size_t examples, std::optional<std::uint8_t> poison)
      : helpers_(&helpers), standard_(&standard), examples_(examples), poison_(poison) {}

  Compared run(std::vector<Column> firsts, std::vector<Column> seconds) {
    OutputDifference& difference = done_.difference;
    difference = {.ulp_histogram = {0}, .beyond = 0, .stated = standard_->stated.has_value()};
    for (std::size_t i = 0; i < firsts.size(); ++i) {
      firsts[i].view.count = seconds[i].view.count = std::min(firsts[i].view.count, seconds[i].view.count);
      add(firsts[i], seconds[i]);
    }
    difference.ulp_histogram[0] = difference.compared - difference.differing;
    difference.examples = std::move(*difference.beyond > 0 ? wrong_ : rounded_);
    std::ranges::sort(difference.examples, {}, &DifferingElement::index);
    difference.examples.resize(std::min(examples_, difference.examples.size()));
    return done_;
  }

 private:
  void add(const Column& a, const Column& b) {
    const Tolerance tolerance = tolerance_for(*helpers_, a, b, *standard_);
    const numbers::Limit limit{tolerance.atol, tolerance.rtol, standard_->stated.has_value()};
    std::optional<std::uint64_t> poison;
    if (poison_) poison = (0x0101010101010101U * *poison_) >> (64 - (8 * b.view.format.size));
    const numbers::Tally tally = helpers_->compare(a.view, b.view, limit, poison);
    if (tally.poisoned > 0) {
      const std::uint64_t first = a.number_at(~tally.not_first_poisoned);
      done_.first_poisoned = done_.poisoned == 0 ? first : std::min(first, done_.first_poisoned);
      done_.poisoned += tally.poisoned;
    }
    OutputDifference& difference = done_.difference;
    if (tolerance.rtol >= difference.tolerance.rtol) difference.tolerance = tolerance;
    difference.compared += a.view.count;
    if (tally.differing == 0) return;
    add_distances(tally);
    if (examples_ > 0) add_examples(a, b, limit, tally);
  }

  void add_distances(const numbers::Tally& tally) {
    OutputDifference& difference = done_.difference;
    difference.differing += tally.differing;
    *difference.beyond += tally.beyond;
    difference.nan_mismatches += tally.nan_mismatches;
    if (tally.differing == tally.nan_mismatches) return;
    difference.max_ulp = std::max<std::uint64_t>(difference.max_ulp, tally.max_ulp);
    difference.max_absolute = std::max(difference.max_absolute, numbers::from_key(tally.max_absolute_key));
    difference.max_relative = std::max(difference.max_relative, numbers::from_key(tally.max_relative_key));
    for (std::size_t bin = 1; bin < std::size(tally.histogram); ++bin) {
      if (tally.histogram[bin] == 0) continue;
      difference.ulp_histogram.resize(std::max(bin + 1, difference.ulp_histogram.size()));
      difference.ulp_histogram[bin] += tally.histogram[bin];
    }
  }

  void add_examples(const Column& a, const Column& b, const numbers::Limit& limit, const numbers::Tally& tally) {
    const std::uint64_t reach = examples_ > 1 ? 16384 : 1;
    const std::uint64_t first = ~(tally.beyond > 0 ? tally.not_first_beyond : tally.not_first_differing);
    const std::uint64_t end = std::min<std::uint64_t>(a.view.count, first + reach);
    const Window own(a, first, end);
    const Window other(b, first, end);
    std::vector<DifferingElement>& found = tally.beyond > 0 ? wrong_ : rounded_;
    for (std::uint64_t i = first, wanted = found.size() + examples_; i < end && found.size() < wanted; ++i) {
      const numbers::Gap gap = numbers::gap_between(own.bits(i), a.view.format, other.bits(i), b.view.format, limit);
      if (tally.beyond > 0 ? gap.beyond : gap.differs)
        found.push_back({a.number_at(i), exact_text(a.scalar, own.at(i)), exact_text(b.scalar, other.at(i)), gap.ulp});
    }
  }

  const Helpers* helpers_;
  const Standard* standard_;
  std::size_t examples_;
  std::optional<std::uint8_t> poison_;
  Compared done_;
  std::vector<DifferingElement> wrong_;
  std::vector<DifferingElement> rounded_;
};

/// One kernel may take as unsigned* or int4* the very bytes that another takes as uchar* or double*.
void share_a_type(Scalar& a, Scalar& b) {
  if (size_of(a) == size_of(b) && (is_real(a) || is_real(b))) return;
  const bool first_tells_more = is_real(a) != is_real(b) ? is_real(a) : size_of(a) <= size_of(b);
  a = b = first_tells_more ? a : b;
}

bool same_fields(const Layout& a, const Layout& b) {
  return a.size == b.size && std::ranges::equal(a.fields, b.fields, [](const Field& x, const Field& y) {
           return x.offset == y.offset && x.scalar == y.scalar && x.count == y.count;
         });
}

}  // namespace

Snapshot::Snapshot(std::uint64_t bytes, bool may_use_host) : bytes_(bytes) {
  try {
    device_ = DeviceMemory(bytes);
    address_ = device_.get();
  } catch (const CudaError& error) {
    if (error.code() != CUDA_ERROR_OUT_OF_MEMORY || !may_use_host) throw;
    void* host = nullptr;
    check(cu().cuMemHostAlloc(&host, bytes, CU_MEMHOSTALLOC_DEVICEMAP));
    host_.reset(host);
    check(cu().cuMemHostGetDevicePointer(&address_, host, 0));
  }
}

void SnapshotPool::free_spares() {
  std::erase_if(all_, [](const auto& each) { return each.use_count() == 1; });
}

std::shared_ptr<const Snapshot> SnapshotPool::copy_of(CUdeviceptr address, std::uint64_t bytes) {
  auto spare =
      std::ranges::find_if(all_, [&](const auto& each) { return each.use_count() == 1 && each->bytes() == bytes; });
  if (spare == all_.end()) {
    free_spares();
    spare = all_.insert(all_.end(), std::make_shared<Snapshot>(bytes));
  }
  check(cu().cuMemcpyDtoD((*spare)->address(), address, bytes));
  return *spare;
}

numbers::Format format_of(Scalar scalar) {
  using numbers::Kind;
  const auto size = static_cast<unsigned>(size_of(scalar));
  if (!is_real(scalar)) return {size, is_signed(scalar) ? Kind::signed_integer : Kind::unsigned_integer};
  switch (scalar) {
    case Scalar::f16: return {size, Kind::half};
    case Scalar::bf16: return {size, Kind::bfloat16};
    case Scalar::e4m3: return {size, Kind::e4m3};
    case Scalar::e5m2: return {size, Kind::e5m2};
    default: return {size, Kind::real};
  }
}

Summary summarise(const Helpers& helpers, const Contents& contents, CUdeviceptr start) {
  Summary summary;
  OutputFacts& facts = summary.facts;
  std::uint64_t values = 0;
  numbers::u64 greatest = 0;
  numbers::u64 not_least = 0;
  for (const Column& column : columns_of(contents, only_scalar(contents.element))) {
    numbers::View before = column.view;
    before.address = start == 0 ? 0 : start + (column.view.address - contents.address);
    const numbers::Survey survey = helpers.survey(column.view, before);
    if (is_real(column.scalar)) summary.nans = summary.nans.value_or(0) + survey.nans;
    facts.infinities += survey.infinities;
    facts.changed += survey.changed;
    if (survey.extent > 0) facts.extent = std::max(facts.extent, column.number_at(survey.extent - 1) + 1);
    facts.total = std::clamp(facts.total + survey.total, -DBL_MAX, DBL_MAX);
    facts.magnitude = std::min(facts.magnitude + survey.magnitude, DBL_MAX);
    values += survey.values;
    greatest = std::max(greatest, survey.greatest_key);
    not_least = std::max(not_least, survey.not_least_key);
  }
  if (std::isnan(facts.total)) facts.total = 0;
  if (greatest != 0)
    std::tie(facts.least, facts.greatest) = std::pair(numbers::from_key(~not_least), numbers::from_key(greatest));
  facts.values = fmt::format("{:016x}", values);
  return summary;
}

void nudge(const Helpers& helpers, const Contents& contents, std::uint64_t seed) {
  for (const Column& column : columns_of(contents, only_scalar(contents.element))) {
    if (column.view.format.kind == numbers::Kind::real) helpers.nudge(column.view, (seed << 32) + column.first);
  }
}

std::optional<Compared> compare(const Helpers& helpers, const Contents& first, const Contents& second,
                                const Standard& standard, std::size_t examples, std::optional<std::uint8_t> poison) {
  const auto as = [&](std::optional<Scalar> a, std::optional<Scalar> b) {
    return Comparer(helpers, standard, examples, poison).run(columns_of(first, a), columns_of(second, b));
  };
  std::optional<Scalar> a = only_scalar(first.element);
  std::optional<Scalar> b = only_scalar(second.element);
  if (!a || !b) return same_fields(first.element, second.element) ? std::optional(as({}, {})) : std::nullopt;
  if (first.bytes() == second.bytes()) share_a_type(*a, *b);
  Compared compared = as(a, b);
  if (compared.difference.beyond == 0 || first.element.name != "void" || second.element.name != "void") return compared;
  // Read as the wrong type, numbers spread so widely that the tolerance of the largest would excuse all others.
  std::vector<std::byte> sample(std::min<std::uint64_t>(first.bytes(), 64 << 10));
  if (first.address != 0) check(cu().cuMemcpyDtoH(sample.data(), first.address, sample.size()));
  const std::optional<Scalar> guess = likely_real(sample);
  if (!guess || first.bytes() % size_of(*guess) != 0) return compared;
  compared = as(guess, guess);
  compared.difference.read_as = name_of(*guess);
  return compared;
}

}  // namespace warpmeter::measure
