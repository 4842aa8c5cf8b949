#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpmeter::lineup {

struct Candidate;
struct Observed;

/// A library's kernel in a few words: "vectorized_elementwise_kernel<add>", or "cuBLAS nvjet_sm90_tst_256x128_64x4".
std::string readable_name(const std::string& symbol);

/// Whether the name, cut at underscores and capitals, holds one of `words`, which are separated by spaces.
bool has_word(const Observed& observed, std::string_view words);

/// One for each, different within a group. Where a kernel runs several times, they say what tells those apart.
std::vector<std::string> variant_names(std::span<const Candidate> candidates, std::span<const std::string> commands);

}  // namespace warpmeter::lineup
