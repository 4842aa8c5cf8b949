#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "model/types.hpp"
#include "os/errors.hpp"

namespace warpmeter::plan {

using Names = std::map<std::string, Number, std::less<>>;

/// An expression that is well formed, and gives an unusable value. In a sweep this spoils one point only.
class BadValue : public InputError {
 public:
  using InputError::InputError;
};

/// Evaluates + - * / % << >>, comparisons, && || !, parentheses and a few functions, with C's precedence and exact
/// division.
/// Throws InputError; `what` names the expression's role there.
Number evaluate(std::string_view expression, const Names& names, std::string_view what);

/// A number as an expression and as C++: all digits of a whole one, and otherwise as many as a double has.
std::string literal(Number value);

/// As evaluate, for a count that must be whole and at least `least`.
std::uint64_t evaluate_count(std::string_view expression, const Names& names, std::string_view what,
                             std::uint64_t least);

}  // namespace warpmeter::plan
