#include "guess/argument_guess.hpp"

#include <algorithm>

#include "guess/name_words.hpp"
#include "text/strings.hpp"

namespace warpmeter::guess {
namespace {

/// Of "image.numRows", the member counts. `vocabulary` is words with spaces between them, and a plural counts too.
bool has_word_of(std::string_view name, std::string_view vocabulary) {
  const std::string_view member = name.substr(name.rfind('.') + 1);
  return std::ranges::any_of(split(vocabulary, ' '), [&](std::string_view known) {
    return has_word(member, known) || (known.size() > 2 && has_word(member, std::string(known) + "s"));
  });
}

struct Vocabulary {
  Role role;
  std::string_view words;
};

/// The first match counts, so that "num_steps" is a trip count and not a size.
constexpr std::array vocabularies{
    Vocabulary{Role::trips,
               "iter niter iteration steps nsteps sweep rep nrep repeat repetition round loop trip passes"},
    Vocabulary{Role::bins, "bin nbin bucket"},
    Vocabulary{Role::few, "radius channel halo order degree tap filter kernel ksize window"},
    Vocabulary{Role::off, "offset start begin first shift mode flag verbose debug pad padding"},
    Vocabulary{Role::one, "seed batch inc incx incy step value val factor scale"},
    Vocabulary{Role::pitch, "pitch stride ld lda ldb ldc"},
    Vocabulary{Role::width, "width w col ncol column nx dimx"},
    Vocabulary{Role::height, "height h row nrow ny dimy"},
    Vocabulary{Role::depth, "depth nz dimz slice"},
    Vocabulary{Role::size, "n m size len length count num total element elem numel dim"}};

}  // namespace

Role role_of(std::string_view name, Scalar scalar) {
  if (is_real(scalar)) return Role::real;
  if (scalar == Scalar::boolean) return Role::off;
  if (size_of(scalar) == 1) return Role::one;
  if (name.ends_with(".x")) return Role::width;
  if (name.ends_with(".y")) return Role::height;
  if (name.ends_with(".z")) return Role::depth;
  for (const Vocabulary& vocabulary : vocabularies) {
    if (has_word_of(name, vocabulary.words)) return vocabulary.role;
  }
  return Role::unknown;
}

Expression guess_number(Role role, Scalar scalar, const Extents& extents) {
  const auto fitting = [&](const Expression& size) { return size_of(scalar) >= 4 ? size : "min(" + size + ", 32767)"; };
  switch (role) {
    case Role::size: return fitting(extents.size);
    case Role::width: return fitting(extents.sides[0]);
    case Role::height: return fitting(extents.sides[1]);
    case Role::depth: return fitting(extents.sides[2]);
    case Role::pitch: return extents.sides[1] == "1" ? "1" : fitting(extents.sides[0]);
    case Role::off: return scalar == Scalar::boolean ? "false" : "0";
    case Role::one: return "1";
    case Role::few: return "3";
    case Role::bins: return std::to_string(ptx::largest_guessed_integer + 1);
    // Unlike 0 and 1 it changes what it multiplies, and unlike 2 its powers stay finite.
    case Role::real: return "0.5";
    default: return "100";
  }
}

BufferSpec guess_fill(std::string_view name, const Layout& element, const ptx::MemoryUse& use) {
  const bool named_output = has_word_of(name, "out output odata dst dest result res sum total hist histogram counter");
  const bool named_input = has_word_of(name, "in input idata src source");
  const bool input = use.read ? !(use.written && named_output) : !use.written && named_input;
  if (!input) return {};
  auto most = static_cast<Number>(ptx::largest_guessed_integer);
  bool integers = false;
  for (const Field& field : element.fields) {
    integers = integers || !is_real(field.scalar);
    most = std::min(most, highest(field.scalar));
  }
  return {.fill = Fill::uniform, .min = "0", .max = integers ? std::to_string(static_cast<int>(most)) : "1"};
}

}  // namespace warpmeter::guess
