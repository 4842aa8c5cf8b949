#include "formats/result_reader.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "formats/result_check.hpp"
#include "text/units.hpp"

namespace warpmeter {
namespace {

namespace dom = simdjson::dom;

constexpr int deepest = 64;
constexpr std::size_t most_containers = 10'000'000;

[[noreturn]] void refuse_depth() { throw std::length_error(fmt::format("it nests more than {} deep", deepest)); }

void check_limits(dom::element value, int depth, std::size_t& containers) {
  if (!value.is_array() && !value.is_object()) return;
  if (depth > deepest) refuse_depth();
  if (++containers > most_containers)
    throw std::length_error(fmt::format("it has more than {} lists and objects", grouped(most_containers)));
  if (value.is_array()) {
    for (const dom::element item : dom::array(value)) check_limits(item, depth + 1, containers);
  } else {
    for (const auto& [key, item] : dom::object(value)) check_limits(item, depth + 1, containers);
  }
}

/// The root points into `parser`.
std::optional<dom::element> root_of(std::string_view text, dom::parser& parser) {
  // An empty view may have no address, and simdjson would copy from it.
  if (text.empty()) return std::nullopt;
  dom::element root;
  const simdjson::error_code error = parser.parse(text.data(), text.size()).get(root);
  if (error == simdjson::DEPTH_ERROR) refuse_depth();
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  if (error != simdjson::SUCCESS) return std::nullopt;
  std::size_t containers = 0;
  check_limits(root, 1, containers);
  return root;
}

/// `skips` takes a key, and how many lists and objects enclose it.
Json tree_of(dom::element value, bool (*skips)(std::string_view, int), int depth = 1) {
  Json tree;
  switch (value.type()) {
    case dom::element_type::ARRAY:
      tree = Json::array();
      for (const dom::element item : dom::array(value)) tree.push_back(tree_of(item, skips, depth + 1));
      return tree;
    case dom::element_type::OBJECT:
      tree = Json::object();
      for (const auto& [key, item] : dom::object(value)) {
        if (skips == nullptr || !skips(key, depth)) tree[key] = tree_of(item, skips, depth + 1);
      }
      return tree;
    case dom::element_type::STRING: return static_cast<std::string_view>(value);
    case dom::element_type::INT64: return static_cast<std::int64_t>(value);
    case dom::element_type::UINT64: return static_cast<std::uint64_t>(value);
    case dom::element_type::DOUBLE: return static_cast<double>(value);
    case dom::element_type::BOOL: return static_cast<bool>(value);
    default: return tree;
  }
}

bool is_derived(std::string_view key, int depth) {
  constexpr int depth_of_a_point = 3;
  return depth == depth_of_a_point &&
         (key.starts_with("against_") || key.starts_with("ratio") || key.starts_with("ops_") ||
          key.ends_with("_per_second") || key.ends_with("_share_of_peak") || key.ends_with("_instructions") ||
          key == "time_ns");
}

std::vector<Variant> variants_from(const std::vector<dom::element>& parts) {
  std::vector<Variant> variants(parts.size());
  std::atomic<std::size_t> next = 0;
  const auto read_some = [&] {
    for (std::size_t i = next++; i < parts.size(); i = next++) tree_of(parts[i], is_derived).get_to(variants[i]);
  };
  std::vector<std::future<void>> readers(std::clamp(std::thread::hardware_concurrency(), 1U, 4U));
  for (auto& reader : readers) reader = std::async(std::launch::async, read_some);
  for (auto& reader : readers) reader.get();
  return variants;
}

}  // namespace

std::optional<Json> read_json(std::string_view text) {
  dom::parser parser;
  const std::optional<dom::element> root = root_of(text, parser);
  return root ? std::optional<Json>(tree_of(*root, nullptr)) : std::nullopt;
}

std::optional<ResultJson> read_result_json(std::string_view text) {
  dom::parser parser;
  const std::optional<dom::element> root = root_of(text, parser);
  if (!root) return std::nullopt;
  dom::array listed;
  if ((*root)["variants"].get(listed) != simdjson::SUCCESS) return ResultJson{.rest = tree_of(*root, nullptr)};
  std::vector<dom::element> parts;
  std::size_t points = 0;
  for (const dom::element variant : listed) {
    if (variant["points"].is_array()) points += dom::array(variant["points"]).size();
    parts.push_back(variant);
    check_result_size(parts.size(), points);
  }
  ResultJson read{.rest =
                      tree_of(*root, [](std::string_view key, int depth) { return depth == 1 && key == "variants"; })};
  read.rest["variants"] = Json::array();
  try {
    read.variants = variants_from(parts);
  } catch (const std::exception& error) {
    // Only noted, since a newer format would explain it better.
    read.damage = error.what();
  }
  return read;
}

}  // namespace warpmeter
