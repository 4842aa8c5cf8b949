#pragma once

#include <optional>
#include <string>
#include <vector>

#include "explain/comparison.hpp"

namespace warpmeter::sheets {

/// The elements of one kind, or in one range of distances.
struct DistanceBar {
  std::string label;
  std::string exact_label;
  std::uint64_t count = 0;
  double share = 0;
};

/// An element that differs. A value is absent where it was never written.
struct ElementLine {
  std::uint64_t index = 0;
  std::optional<std::string> standard;
  std::optional<std::string> own;
  std::string distance;  ///< "3 ULP", "50% off". Empty unless there are both values.
};

/// One buffer of one variant. A variant with nothing to compare has one line, with no buffer.
struct OutputLine {
  const Variant* variant = nullptr;
  std::string buffer;
  std::string text;  ///< "identical", "22% differ within tolerance, by up to 8 ULP".
  bool alarming = false;
  bool floating = false;                       ///< Whether distances are in ULP, and not plain differences.
  std::optional<OutputDifference> difference;  ///< Only where elements differ, and not by chance.
  std::vector<ElementLine> elements;           ///< Its first few.
  std::vector<DistanceBar> kinds;              ///< In place of a histogram, where distances in ULP would say nothing.
  std::string remark;                          ///< Why there is no difference to show.
  std::string status;                          ///< The variant's: "agrees", "differs" or "unchecked".
};

/// The outputs of a group against those of one of its variants. It points into the Result.
struct OutputReview {
  const Variant* standard = nullptr;
  std::vector<OutputLine> lines;
  std::string unavailable;  ///< Why there are no lines.

  /// The line of this variant and buffer; failing that, the one most worth a look. Nothing without lines.
  [[nodiscard]] std::optional<std::size_t> line_for(const std::string& variant, const std::string& buffer) const;
};

/// Against the variant named `against` if it ran, else the group's reference, else its baseline.
OutputReview review_outputs(const Result* result, const explain::Comparison& comparison,
                            const std::string& against = {});

/// The histogram, with neighbouring bins merged until `most` bars hold it. Equal elements come first and stay apart.
/// For reals, the last range is open where it would pass the size of rounding.
std::vector<DistanceBar> distance_bars(const OutputDifference& difference, std::size_t most, bool floating = false);

/// For each character of a number, whether it lies at or after the first digit that `other` does not share. An
/// exponent that both share is not marked.
std::vector<bool> differing_digits(std::string_view number, std::string_view other);

}  // namespace warpmeter::sheets
