#include "source/flags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <deque>
#include <sstream>

#include "os/errors.hpp"
#include "source/placeholders.hpp"
#include "text/strings.hpp"

namespace warpmeter {
namespace {

/// The text with a dot for each character in brackets or quotes, and for each escaped one.
std::string top_level(std::string_view text) {
  std::string outside(text.size(), '.');
  int depth = 0;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') {
      ++i;
    } else if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (c == '"' || (c == '\'' && (i == 0 || !is_word_character(text[i - 1])))) {
      quote = c;
    } else if (contains("([{", {&c, 1})) {
      ++depth;
    } else if (contains(")]}", {&c, 1})) {
      --depth;
    } else if (depth <= 0) {
      outside[i] = c;
    }
  }
  return outside;
}

/// `before` and `after` lie on either side of a comma. In `T=Tile<a,b,c>`, b is a template's argument.
bool starts_macro(std::string_view before, std::string_view after) {
  const std::string_view name = after.substr(0, after.find_first_of("=,"));
  const std::string_view rest = after.substr(name.size());
  if (!is_identifier(name) || rest.starts_with("==")) return false;
  const bool in_angles = std::ranges::count(before, '<') > std::ranges::count(before, '>') &&
                         contains(rest.substr(0, rest.find('=')), ">");
  return !in_angles;
}

struct Option {
  std::string_view name;
  bool takes_value;
  bool language = false;
};

constexpr std::array options{
    Option{"use_fast_math", false},
    Option{"fmad", true},
    Option{"ftz", true},
    Option{"prec-div", true},
    Option{"prec-sqrt", true},
    Option{"maxrregcount", true},
    Option{"restrict", false},
    Option{"extra-device-vectorization", false},
    Option{"dopt", true},
    Option{"std", true, true},
    Option{"expt-relaxed-constexpr", false, true},
    Option{"extended-lambda", false, true},
    Option{"expt-extended-lambda", false, true},
};

/// Accepted, because people paste them, and without effect: they are for host code, or always on.
constexpr std::array<std::string_view, 9> idle{
    "O0", "O1", "O2", "O3", "g", "w", "m64", "lineinfo", "generate-line-info"};

constexpr std::array<std::string_view, 11> ptxas_options{
    "O0", "O1", "O2", "O3", "v", "dlcm", "dscm", "fmad", "maxrregcount", "opt-level", "warn-spills"};

bool is_plain(std::string_view value) {
  return !value.empty() && std::ranges::all_of(value, [](unsigned char c) {
    return std::isalnum(c) != 0 || contains("+-=_", std::string(1, static_cast<char>(c)));
  });
}

/// "--fmad=false" gives "fmad".
std::string_view name_in(std::string_view word) {
  word.remove_prefix(std::min(word.find_first_not_of('-'), word.size()));
  return word.substr(0, word.find('='));
}

class FlagReader {
 public:
  explicit FlagReader(std::span<const std::string> written) {
    for (const std::string& entry : written) {
      // A definition or a folder may hold spaces; any other entry may hold several flags.
      if ((entry.starts_with("-D") || entry.starts_with("-I") || entry.starts_with("-include=")) &&
          !holds_further_flag(entry)) {
        words_.push_back(entry);
        continue;
      }
      std::istringstream stream(entry);
      for (std::string word; stream >> word;) words_.push_back(word);
    }
  }

  Flags read() {
    while (!words_.empty()) read_one(take("flags"));
    return flags_;
  }

 private:
  std::string take(std::string_view after) {
    if (words_.empty()) throw InputError(fmt::format("the flag {} needs a value after it.", after));
    std::string word = std::move(words_.front());
    words_.pop_front();
    return word;
  }

  std::string attached_or_next(const std::string& word) {
    const std::string_view attached = trimmed(std::string_view(word).substr(2));
    return attached.empty() ? take(word) : std::string(attached);
  }

  std::string assigned_or_next(const std::string& word) {
    const auto equals = word.find('=');
    return equals == std::string::npos ? take(word) : word.substr(equals + 1);
  }

  void read_one(const std::string& word) {
    const std::string_view name = word.starts_with('-') ? name_in(word) : std::string_view{};
    if (word.starts_with("-D") || word.starts_with("-U")) {
      for (const std::string& macro : split_macros(attached_or_next(word))) add_directive(word[1] == 'D', macro);
    } else if (word.starts_with("-I")) {
      add_folder(attached_or_next(word));
    } else if (name == "include" || name == "pre-include") {
      add_header(assigned_or_next(word));
    } else if (name == "G" || name == "device-debug") {
      flags_.debug = true;
    } else if (name == "Xptxas" || name == "ptxas-options") {
      add_ptxas(assigned_or_next(word));
    } else if (const auto* option = std::ranges::find(options, name, &Option::name); option != options.end()) {
      add_option(*option, word);
    } else if (std::ranges::find(idle, name) == idle.end()) {
      refuse(word);
    }
  }

  void add_directive(bool define, const std::string& text) {
    const auto equals = text.find('=');
    const std::string name = text.substr(0, equals);
    if (!is_identifier(name.substr(0, name.find('('))) || contains(text, "\n") || text.ends_with('\\')) {
      throw InputError(fmt::format("{} does not define a macro. Write -DNAME or -DNAME=value.", in_quotes(text)));
    }
    const std::string value = equals == std::string::npos ? "1" : text.substr(equals + 1);
    flags_.directives.push_back(define ? fmt::format("#define {} {}", name, value) : "#undef " + name);
  }

  void add_header(const std::string& header) {
    if (header.empty() || header.find_first_of("\"\\\n\r") != std::string::npos)
      throw InputError(fmt::format("{} is not a header's name. Write -include cstdint, say.", in_quotes(header)));
    flags_.directives.push_back(fmt::format("#include \"{}\"", header));
  }

  void add_folder(const std::string& folder) {
    if (folder.find_first_of("$`\"\\,\n") != std::string::npos) {
      throw InputError(fmt::format("the folder {} holds one of $ ` \" \\ , which nvcc would interpret. Rename it.",
                                   in_quotes(folder)));
    }
    flags_.include_folders.push_back(folder);
  }

  void add_ptxas(const std::string& list) {
    for (const std::string_view option : split(list, ',')) {
      if (!is_plain(option) || std::ranges::find(ptxas_options, name_in(option)) == ptxas_options.end()) {
        throw InputError(
            fmt::format("the ptxas option {} is not accepted. Use -O0 to -O3, -dlcm, -dscm, -fmad or -maxrregcount.",
                        in_quotes(option)));
      }
      if (name_in(option) != "v") flags_.codegen.push_back(fmt::format("--ptxas-options={}", option));
    }
  }

  void add_option(const Option& option, const std::string& word) {
    std::string flag = fmt::format("--{}", option.name);
    if (option.takes_value) {
      const std::string value = assigned_or_next(word);
      if (!is_plain(value))
        throw InputError(fmt::format("{} is not a value for {}. See nvcc --help.", in_quotes(value), flag));
      flag += "=" + value;
    } else if (contains(word, "=")) {
      throw InputError(fmt::format("the flag {} takes no value. Write it alone, or leave it out.", flag));
    }
    (option.language ? flags_.language : flags_.codegen).push_back(flag);
  }

  [[noreturn]] static void refuse(const std::string& word) {
    const std::string_view name = name_in(word);
    if (name == "arch" || name == "gencode" || name == "gpu-architecture") {
      throw InputError(fmt::format("{} cannot be a flag. Give the variant arch = \"compute_75\", say.", word));
    }
    std::vector<std::string> known{"-G", "-D", "-I", "-include", "-Xptxas"};
    for (const Option& option : options) known.push_back(fmt::format("--{}", option.name));
    throw InputError(fmt::format("the flag {} is not accepted: only flags that shape device code are. {}",
                                 in_quotes(word), suggestion(word, known)));
  }

  std::deque<std::string> words_;
  Flags flags_;
};

}  // namespace

std::vector<std::string> split_macros(std::string_view list) {
  const std::string masked = top_level(list);
  const std::string_view outside = masked;
  std::vector<std::string> macros;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= list.size(); ++at) {
    if (at < list.size() &&
        (outside[at] != ',' || !starts_macro(outside.substr(start, at - start), outside.substr(at + 1))))
      continue;
    macros.push_back(replaced(std::string(list.substr(start, at - start)), "\\,", ","));
    start = at + 1;
  }
  return macros;
}

bool holds_further_flag(std::string_view entry) {
  const std::string outside = top_level(entry);
  for (auto at = outside.find(" -"); at != std::string::npos; at = outside.find(" -", at + 1)) {
    const char next = outside[at + 2];
    if (next == '-' || std::isalpha(static_cast<unsigned char>(next)) != 0) return true;
  }
  return false;
}

Flags parse_flags(std::span<const std::string> written) { return FlagReader(written).read(); }

Flags flags_of(const Experiment& experiment, const VariantSpec& variant) {
  try {
    if (!variant.arch.empty() && !is_arch(variant.arch)) {
      throw InputError(
          fmt::format(R"({} is not an architecture. Write "compute_75" or "sm_90", say.)", in_quotes(variant.arch)));
    }
    // Where a {NAME} is still open, any number shows whether the flag will do.
    return parse_flags(with_placeholders_filled(experiment, variant, [](const std::string&) { return "1"; }).flags);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}:{}: in the variant {}, {}", experiment.file, variant.line, in_quotes(variant.name),
                                 error.what()));
  }
}

bool is_arch(std::string_view text) {
  if (!text.starts_with("sm_") && !text.starts_with("compute_")) return false;
  text.remove_prefix(text.find('_') + 1);
  if (text.ends_with('a') || text.ends_with('f')) text.remove_suffix(1);
  return text.size() >= 2 && text.size() <= 3 && text.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace warpmeter
