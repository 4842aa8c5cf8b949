#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/experiment.hpp"
#include "os/errors.hpp"

/// The little language of a lesson's placeholders and claims: time[naive] / time[tiled @ threads=256].
namespace warpmeter::lesson {

struct Quantity;

/// Values of swept parameters, by name.
using PointChoice = std::map<std::string, Expression>;

/// One figure of one variant, or of the GPU.
struct Term {
  const Quantity* quantity = nullptr;
  std::string group;
  std::string variant;  ///< Empty for a figure of the GPU.
  PointChoice at;       ///< Where it departs from the point on show.
};

struct Formula {
  Term top;
  std::optional<Term> bottom;
};

/// What must be true of a result for a step's text to be right.
struct Claim {
  Formula formula;
  bool at_least = true;
  double bound = 0;
  std::string text;
};

enum class Style : std::uint8_t { plain, code, figure };

struct Piece {
  Style style = Style::plain;
  std::string text;
  std::optional<Formula> formula;  ///< Of a figure.
};

using Template = std::vector<Piece>;

/// What names are looked up in.
struct Scope {
  const Experiment* experiment = nullptr;
  std::string group;
};

/// Knows the words at fault, so that the reader of the file can find their line in a long text.
class BadWords : public InputError {
 public:
  BadWords(const std::string& message, std::string_view words) : InputError(message), words_(words) {}
  [[nodiscard]] const std::string& words() const { return words_; }

 private:
  std::string words_;
};

/// Both throw BadWords.
Claim parse_claim(std::string_view text, const Scope& scope);
Template parse_template(std::string_view text, const Scope& scope);

/// The template that reads as exactly this text: its braces and backquotes are doubled.
std::string escaped(std::string text);

}  // namespace warpmeter::lesson
