#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "explain/comparison.hpp"

namespace warpmeter::lesson {

/// A figure that a lesson can name. Its value is in base units, and a share is a fraction.
struct Quantity {
  std::string name;
  std::function<std::optional<double>(const Result&, const explain::Row&)> read;
  std::function<std::string(double, const explain::Row&)> text;
  bool of_gpu = false;  ///< It is given an empty row.
};

/// Null for an unknown name.
const Quantity* find_quantity(std::string_view name);
std::vector<std::string> quantity_names();

/// Three digits, but none after the point of a whole number: 32, 15.9, 10,100.
std::string plain_number(double value);

}  // namespace warpmeter::lesson
