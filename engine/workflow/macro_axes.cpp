#include "workflow/macro_axes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "formats/bundle_file.hpp"
#include "formats/experiment_edit.hpp"
#include "formats/experiment_file.hpp"
#include "plan/extent.hpp"
#include "plan/fitting.hpp"
#include "plan/shape.hpp"
#include "source/declarations.hpp"
#include "source/placeholders.hpp"
#include "text/strings.hpp"

namespace warpmeter::workflow {
namespace {

std::vector<Axis> named_values(const RunOptions& options) {
  std::vector<Axis> all;
  std::ranges::copy_if(options.sweeps, std::back_inserter(all),
                       [](const Axis& axis) { return plan::is_free_name(axis.name); });
  for (const auto& [name, value] : options.set) all.push_back({name, {value}});
  return all;
}

bool is_defined(const Bundle& source, const std::string& macro) {
  return std::ranges::any_of(source.sources, [&](const TextFile& file) { return defines_macro(file.text, macro); });
}

enum class Use : std::uint8_t { none, free, declared };

/// `int TILE` declares a variable or a parameter, which a macro of that name would break.
Use use_of(const Bundle& source, const std::string& name) {
  Use use = Use::none;
  for (const TextFile& file : source.sources) {
    const std::string code = code_only(file.text);
    Token before;
    Lexer lexer(code);
    while (const std::optional<Token> token = lexer.next()) {
      const bool follows_type =
          before.kind == Token::Kind::word && !before.in_directive && !is_among(before.text, "return else case");
      const bool starts_item = before.text == "," || before.text == "{";
      if (token->text == name && !token->in_directive && follows_type) return Use::declared;
      if (token->text == name && starts_item &&
          trimmed(std::string_view(code).substr(token->at + name.size())).starts_with("= "))
        return Use::declared;
      if (token->text == name) use = Use::free;
      before = *token;
    }
  }
  return use;
}

std::vector<std::string> flags_in(const Bundle& source) {
  return source.parsed.variants.empty() ? std::vector<std::string>{} : source.parsed.variants.front().flags;
}

std::vector<std::string> with_definition(std::vector<std::string> flags, const std::string& macro,
                                         const std::string& value) {
  std::erase_if(flags, [&](const std::string& flag) { return until(flag, "=") == "-D" + macro; });
  flags.push_back(fmt::format("-D{}={}", macro, value));
  return flags;
}

bool has_flag_for(const Bundle& source, const std::string& macro) {
  return std::ranges::any_of(flags_in(source),
                             [&](const std::string& flag) { return until(flag, "=") == "-D" + macro; });
}

Bundle at_value(Bundle source, const std::string& macro, const std::string& value) {
  for (TextFile& file : source.sources) file.text = with_macro_value(std::move(file.text), macro, value);
  const Experiment& own = source.parsed;
  const std::string arch = own.variants.empty() ? "" : own.variants.front().arch;
  return parse_bundle(bare_toml(own.setup.source, with_definition(flags_in(source), macro, value), arch, own.program),
                      source.sources);
}

std::string number_in(const Expression& value, const std::string& macro) {
  return plan::literal(plan::evaluate(value, {}, macro));
}

/// The value that the source was proposed at, where that is a plain number.
std::optional<Number> own_value(const Bundle& source, const std::string& macro) try {
  std::vector<std::string> lines = flags_in(source);
  for (std::string& flag : lines) flag = flag.starts_with("-D") ? "#define " + replaced(flag.substr(2), "=", " ") : "";
  for (const TextFile& file : source.sources) lines.push_back(code_only(file.text));
  const std::string all = joined(lines, "\n");
  for (const std::string_view line : split(all, '\n')) {
    const std::optional<Directive> directive = directive_of(line);
    if (directive && directive->word == "define" && until(directive->rest, " \t") == macro)
      return plan::evaluate(directive->rest.substr(macro.size()), {}, macro);
  }
  return std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

/// Makes a proposal follow one macro.
class MacroFitter {
 public:
  MacroFitter(const TextFile& toml, std::string macro, Number own)
      : edit_(with_param(toml, macro, own)), macro_(std::move(macro)), own_(own) {}

  void add_probe(Number value, Experiment proposed) { probes_.emplace_back(value, std::move(proposed)); }

  /// `exhaustive`: the probes cover every value that will be used.
  std::string fit(bool exhaustive) {
    exhaustive_ = exhaustive;
    const Experiment first = edit_.experiment();
    for (const auto& [value, other] : probes_) {
      if (other.variants.size() != first.variants.size()) refuse("which kernels run");
    }
    for (const Param& param : first.setup.params) {
      if (param.name != macro_ && param.values.size() == 1) fit_param(param);
    }
    for (std::size_t i = 0; i < first.variants.size(); ++i) {
      const VariantSpec& variant = first.variants[i];
      if (!variant.replay.empty() && !setup_of(first, variant).launch.grid) continue;
      edit_.set_flags(i, with_definition(variant.flags, macro_, "{" + macro_ + "}"));
      fit_variant(i);
      followed_ = true;
    }
    if (!followed_) refuse("launches that can only be replayed as the program made them");
    return edit_.text();
  }

 private:
  /// It goes first, since a parameter can use only those before it.
  static TextFile with_param(TextFile toml, const std::string& macro, Number value) {
    const std::string line = fmt::format("{} = {}\n", macro, plan::literal(value));
    if (const auto at = toml.text.find("\n[params]\n"); at != std::string::npos) {
      toml.text.insert(at + std::string_view("\n[params]\n").size(), line);
    } else {
      toml.text += "\n[params]\n" + line;
    }
    return toml;
  }

  [[noreturn]] void refuse(std::string_view what) const {
    throw InputError(
        fmt::format("{0} changes {1}, which Warpmeter cannot follow. Write the experiment down with warpmeter-cli "
                    "init, add {0} to its "
                    "[params], give the variant flags = [\"-D{0}={{{0}}}\"], and state the launch in terms of {0}.",
                    macro_, what));
  }

  static plan::Names names_in(const Experiment& experiment, const VariantSpec& variant, const RunOptions& options) {
    constexpr std::uint32_t any_sm_count = 100;
    try {
      return plan::evaluate_shape(experiment, variant, options, any_sm_count).names;
    } catch (const InputError&) {
      return plan::evaluate_params(experiment, variant, options, any_sm_count);
    }
  }

  using Reader = std::function<Expression(const Setup&)>;

  /// An expression for what `read` finds in that variant, if the one that it has does not follow the macro yet.
  [[nodiscard]] std::optional<Expression> fitted(std::size_t variant, const std::string& what,
                                                 const Reader& read) const {
    const Experiment& own = edit_.experiment();
    const Expression stated = read(setup_of(own, own.variants[variant]));
    const auto names_at = [&](Number value) {
      return names_in(own, own.variants[variant], {.set = {{macro_, plan::literal(value)}}});
    };
    std::vector<plan::Observation> seen{{names_at(own_), plan::evaluate(stated, names_at(own_), what)}};
    for (const auto& [value, other] : probes_) {
      const VariantSpec& twin = other.variants[variant];
      seen.push_back({names_at(value), plan::evaluate(read(setup_of(other, twin)), names_in(other, twin, {}), what)});
    }
    const std::optional<Expression> found = plan::fit(stated, macro_, seen, exhaustive_);
    if (!found) refuse(what);
    return found == stated ? std::nullopt : found;
  }

  void fit_param(const Param& param) {
    const auto has_it = [&](const auto& probe) {
      return std::ranges::count(probe.second.setup.params, param.name, &Param::name) > 0;
    };
    if (!std::ranges::all_of(probes_, has_it)) return;
    const Reader read = [&](const Setup& setup) {
      return std::ranges::find(setup.params, param.name, &Param::name)->values.front();
    };
    if (const auto found = fitted(0, in_quotes(param.name), read))
      edit_.set_param(std::nullopt, {param.name, {*found}});
  }

  void fit_extent(std::size_t variant, LaunchKey key, std::optional<Expression> LaunchSpec::* member) {
    const std::string what = fmt::format("the {}", name_of(key));
    const auto sides = [&](const Setup& setup) {
      const std::optional<Expression>& stated = setup.launch.*member;
      return key == LaunchKey::shared_bytes ? std::vector{stated.value_or("0")}
                                            : plan::sides_of(stated.value_or("1"), what);
    };
    std::vector<Expression> own = sides(setup_of(edit_.experiment(), edit_.experiment().variants[variant]));
    for (const auto& [value, other] : probes_)
      own.resize(std::max(own.size(), sides(setup_of(other, other.variants[variant])).size()), "1");
    bool changed = false;
    for (std::size_t i = 0; i < own.size(); ++i) {
      const auto found =
          fitted(variant, what, [&](const Setup& setup) { return i < sides(setup).size() ? sides(setup)[i] : "1"; });
      changed = changed || found;
      own[i] = found.value_or(own[i]);
    }
    if (changed) edit_.set_launch(variant, key, joined(own, ", "));
  }

  /// A number, or the length of a buffer. Null for anything else.
  template <class Arg>
  static auto* size_in(Arg& arg) {
    auto* buffer = std::get_if<BufferSpec>(&arg.content);
    auto* value = std::get_if<ValueSpec>(&arg.content);
    return buffer != nullptr ? (buffer->count ? &*buffer->count : nullptr)
                             : (value->size() == 1 ? value->data() : nullptr);
  }

  void fit_arguments(std::size_t variant) {
    const Setup setup = setup_of(edit_.experiment(), edit_.experiment().variants[variant]);
    for (auto [name, arg] : setup.args) {
      const auto is_sized = [&, &key = name](const Setup& each) {
        const Expression* size = each.args.contains(key) ? size_in(each.args.at(key)) : nullptr;
        return size != nullptr && !is_among(*size, "inf -inf nan -nan");
      };
      const auto in_probe = [&](const auto& probe) {
        return is_sized(setup_of(probe.second, probe.second.variants[variant]));
      };
      if (!is_sized(setup) || !std::ranges::all_of(probes_, in_probe)) continue;
      const auto found = fitted(variant, "the argument " + in_quotes(name),
                                [&key = name](const Setup& each) { return *size_in(each.args.at(key)); });
      if (!found) continue;
      *size_in(arg) = *found;
      edit_.set_arg(variant, name, arg);
    }
  }

  /// A template's argument follows the macro only by being it.
  void fit_kernel(std::size_t variant) {
    std::string kernel = edit_.experiment().variants[variant].kernel;
    std::vector<std::vector<Token>> others;
    others.reserve(probes_.size());
    for (const auto& [value, other] : probes_) others.push_back(code_tokens(other.variants[variant].kernel));
    // An earlier macro's {NAME} stands where the probes have one number.
    const std::string plain =
        with_placeholders_filled(edit_.experiment(), edit_.experiment().variants[variant], [](const std::string& name) {
          return "_" + name + "_";
        }).kernel;
    const std::vector<Token> own = code_tokens(plain);
    if (std::ranges::any_of(others, [&](const auto& each) { return each.size() != own.size(); }))
      refuse("which kernels run");
    for (std::size_t i = own.size(); i-- > 0;) {
      if (own[i].kind != Token::Kind::number ||
          std::ranges::all_of(others, [&](const auto& each) { return each[i].text == own[i].text; }))
        continue;
      for (std::size_t k = 0; k < others.size(); ++k) {
        if (leading_number(others[k][i].text) != probes_[k].first) refuse("the arguments of a template");
      }
      kernel.replace(own[i].at, own[i].text.size(), "{" + macro_ + "}");
    }
    edit_.set_kernel(variant, kernel);
  }

  void check_later_launches(std::size_t variant) const {
    const Experiment& own = edit_.experiment();
    const std::vector<VariantSpec> launches = launches_of(own.variants[variant]);
    for (const auto& [value, other] : probes_) {
      const std::vector<VariantSpec> twins = launches_of(other.variants[variant]);
      if (twins.size() != launches.size()) refuse("how many launches a variant has");
      for (std::size_t i = 1; i < launches.size(); ++i) {
        const plan::Names here = names_in(own, launches[i], {.set = {{macro_, plan::literal(value)}}});
        const plan::Names there = names_in(other, twins[i], {});
        const auto differs = [&](const char* name) {
          return !here.contains(name) || !there.contains(name) || here.at(name) != there.at(name);
        };
        if (launches[i].kernel != twins[i].kernel ||
            std::ranges::any_of(std::array{"grid_x", "grid_y", "block_x", "block_y"}, differs))
          refuse("a later launch");
      }
    }
  }

  void fit_variant(std::size_t variant) {
    fit_kernel(variant);
    fit_extent(variant, LaunchKey::block, &LaunchSpec::block);
    fit_extent(variant, LaunchKey::grid, &LaunchSpec::grid);
    fit_extent(variant, LaunchKey::shared_bytes, &LaunchSpec::shared_bytes);
    fit_arguments(variant);
    check_later_launches(variant);
  }

  ExperimentEdit edit_;
  std::string macro_;
  Number own_;
  std::vector<std::pair<Number, Experiment>> probes_;
  bool exhaustive_ = false;
  bool followed_ = false;
};

/// Proposes the source at a few of the other values. True if it tried them all.
bool probe_values(MacroFitter& fitter, const Bundle& source, const std::string& macro, const std::set<Number>& others,
                  const Proposer& propose) {
  std::size_t asked = 0;
  std::size_t probes = 0;
  for (const Number value : others) {
    if (probes == 2 || asked == 4) break;
    ++asked;
    std::optional<Bundle> other = propose(at_value(source, macro, plan::literal(value)));
    if (other) fitter.add_probe(value, std::move(other->parsed));
    probes += other ? 1U : 0U;
  }
  if (probes == 0 && !others.empty())
    throw InputError(
        fmt::format("The source does not build or run with {0} = {1}, so it is not known how its launch follows {0}. "
                    "Try that value alone, in the source.",
                    macro, plan::literal(*others.begin())));
  return asked == others.size();
}

}  // namespace

Bundle with_first_values(const Bundle& source, const RunOptions& options) {
  Bundle defined = source;
  for (const auto& [name, values] : named_values(options)) {
    if (!values.empty() && !is_defined(source, name) && !has_flag_for(source, name) &&
        use_of(source, name) == Use::free)
      defined = at_value(std::move(defined), name, number_in(values.front(), name));
  }
  return defined;
}

Bundle with_macro_axes(Bundle proposal, const Bundle& source, const RunOptions& options, const Proposer& propose) {
  for (const auto& [macro, values] : named_values(options)) {
    if (std::ranges::count(proposal.parsed.setup.params, macro, &Param::name) > 0) continue;
    if (!is_defined(source, macro) && !has_flag_for(source, macro)) {
      // A replay refuses a variable by itself, with the remedy for a size.
      if (use_of(source, macro) != Use::declared || !proposal.parsed.capture.empty()) continue;
      throw InputError(fmt::format(
          "{0} is a variable of the source, and only a macro can be set from outside. Write #define {0} in its place.",
          macro));
    }
    const std::optional<Number> own = own_value(source, macro);
    if (!own)
      throw InputError(
          fmt::format("The macro {0} is no plain number. Give it one, in the source or with -D{0}=...", macro));
    MacroFitter fitter(proposal.toml, macro, *own);
    std::set<Number> others;
    for (const Expression& value : values) others.insert(plan::evaluate(value, {}, macro));
    others.erase(*own);
    const bool has_all = probe_values(fitter, source, macro, others, propose);
    proposal = parse_bundle({proposal.toml.path, fitter.fit(has_all)}, std::move(proposal.sources));
  }
  return proposal;
}

}  // namespace warpmeter::workflow
