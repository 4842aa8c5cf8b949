#include "source/launch_sites.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "source/declarations.hpp"
#include "source/macros.hpp"
#include "text/strings.hpp"

namespace warpmeter {
namespace {

/// Whether the tokens from `at` on are these single characters.
bool spells(TokenSpan tokens, std::size_t at, std::string_view characters) {
  return at + characters.size() <= tokens.size() &&
         std::ranges::equal(tokens.subspan(at, characters.size()), characters,
                            [](const Token& token, char c) { return token.text == std::string_view(&c, 1); });
}

/// Where those characters first stand outside brackets, from `at` on.
std::size_t find_outside_brackets(TokenSpan tokens, std::size_t at, std::string_view characters) {
  for (; at < tokens.size() && !spells(tokens, at, characters); ++at) {
    if (is_among(tokens[at].text, "; ) }")) return tokens.size();
    if (is_among(tokens[at].text, "( [ {")) at = closing_bracket(tokens, at);
  }
  return std::min(at, tokens.size());
}

TokenSpan inside(TokenSpan tokens, std::size_t open) {
  return tokens.subspan(open + 1, closing_bracket(tokens, open) - open - 1);
}

struct DeclaredParameter {
  std::string name;
  std::string value;  ///< Its default.
  bool is_type = false;
};

std::vector<DeclaredParameter> parameters_in(TokenSpan list) {
  std::vector<DeclaredParameter> parameters;
  for (const TokenSpan each : comma_separated(list)) {
    const auto equals = std::ranges::find(each, "=", &Token::text);
    if (equals == each.begin()) continue;
    parameters.push_back({std::string(std::prev(equals)->text),
                          equals == each.end() ? "" : spelled_out({equals + 1, each.end()}),
                          is_among(each.front().text, "typename class")});
  }
  return parameters;
}

/// The arguments of the first `function<...>(`.
std::vector<std::string> first_template_arguments(TokenSpan all, std::string_view function) {
  for (std::size_t i = 0; i + 1 < all.size(); ++i) {
    if (all[i].text != function || all[i + 1].text != "<") continue;
    const std::size_t end = find_outside_brackets(all, i + 2, ">(");
    if (end < all.size()) return spelled_list(all.subspan(i + 2, end - i - 2));
  }
  return {};
}

Definitions template_values(TokenSpan all, const Declaration& launcher) {
  if (launcher.template_parameters.empty()) return {};
  const std::vector<std::string> used = first_template_arguments(all, launcher.function);
  Definitions values;
  for (const DeclaredParameter& parameter : parameters_in(launcher.template_parameters)) {
    const std::string fallback = parameter.value.empty() && parameter.is_type ? "float" : parameter.value;
    const std::size_t index = values.size();
    const bool passed_on = index < used.size() && (used[index] == parameter.name || used[index] == "T");
    values[parameter.name] = index < used.size() && !passed_on ? used[index] : fallback;
  }
  return values;
}

/// Walks through statements, and notes their variables, their branches and their launches.
class StatementReader {
 public:
  void read_global(const Declaration& declaration) {
    if (!declaration.template_parameters.empty() || has_token(declaration.head, "struct class union __device__"))
      return;
    const bool enumerates = has_token(declaration.head, "enum");
    const auto brace = std::ranges::find(declaration.head, "{", &Token::text);
    if (enumerates && brace == declaration.head.end()) return;
    read(enumerates ? inside({brace, declaration.head.end()}, 0) : declaration.head);
  }

  void read_launcher(const Declaration& declaration, Definitions template_parameters) {
    launcher_ = {.launcher = std::string(declaration.function), .template_parameters = std::move(template_parameters)};
    const std::size_t outside = scopes_.size();
    scopes_.push_back({.branch = ++branches_});
    const auto name = std::ranges::find(declaration.head, declaration.function, &Token::text);
    if (const TokenSpan rest(name, declaration.head.end()); spells(rest, 1, "(")) {
      for (DeclaredParameter& parameter : parameters_in(inside(rest, 1)))
        scopes_.back().variables[parameter.name] = std::move(parameter.value);
    }
    read(declaration.body);
    scopes_.resize(outside);
  }

  std::vector<LaunchSite> take() { return std::move(sites_); }

 private:
  struct Scope {
    int branch = 0;
    Definitions variables;
  };

  void read(TokenSpan tokens) {
    const std::size_t outside = scopes_.size();
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const std::string_view text = tokens[i].text;
      if (text == "{") scopes_.push_back({.branch = branch()});
      if (text == "}" && scopes_.size() > outside) scopes_.pop_back();
      if (is_among(text, "; { }")) conditional_ = declaring_ = of_dim3_ = false;
      if (is_among(text, "if else")) conditional_ = true;
      if (text == "switch" && spells(tokens, i + 1, "(")) switched_ = spelled_out(inside(tokens, i + 1));
      if (is_among(text, "case default")) start_case(tokens.subspan(i + 1));
      if (text == "dim3") of_dim3_ = true;
      if (spells(tokens, i, "<<<")) add_site(tokens, i);
      if (tokens[i].kind == Token::Kind::word) i = read_name(tokens, i);
    }
    scopes_.resize(outside);
  }

  /// Under `case 64:`, what the switch tests is 64.
  void start_case(TokenSpan label) {
    scopes_.back().branch = ++branches_;
    scopes_.back().variables.erase(switched_);
    if (spells(label, 1, ":") && label.front().kind == Token::Kind::number)
      scopes_.back().variables[switched_] = label.front().text;
  }

  int branch() { return conditional_ ? ++branches_ : scopes_.back().branch; }

  /// Returns the last token that it has taken.
  std::size_t read_name(TokenSpan tokens, std::size_t at) {
    const std::string_view before = at > 0 ? tokens[at - 1].text : "";
    const bool typed = (is_identifier(before) && !is_among(before, "return else do case new throw if")) ||
                       (before == "," && declaring_);
    std::string name(tokens[at].text);
    if (before == "." && at > 1) name = fmt::format("{}.{}", tokens[at - 2].text, name);
    if (spells(tokens, at + 1, "=") && !spells(tokens, at + 2, "=")) {
      const TokenSpan value = initialiser(tokens.subspan(at + 2));
      // A lambda's statements are read like any others.
      if (spells(value, 0, "[")) return at;
      typed ? declare(name, spelled_out(value)) : assign(name, spelled_out(value));
      return at + 1 + value.size();
    }
    if (typed && (spells(tokens, at + 1, "(") || spells(tokens, at + 1, "{"))) {
      declare(name, fmt::format("{}({})", of_dim3_ ? "dim3" : "", spelled_out(inside(tokens, at + 1))));
      return closing_bracket(tokens, at + 1);
    }
    if (typed && (spells(tokens, at + 1, ";") || spells(tokens, at + 1, ","))) declare(name, of_dim3_ ? "dim3(1)" : "");
    if (is_changed(tokens, at)) assign(name, "");
    return at;
  }

  static TokenSpan initialiser(TokenSpan rest) {
    std::size_t end = 0;
    for (; end < rest.size() && !is_among(rest[end].text, "; ) }"); ++end) {
      if (is_among(rest[end].text, "( [ {")) end = closing_bracket(rest, end);
    }
    const std::vector<TokenSpan> parts = comma_separated(rest.first(std::min(end, rest.size())));
    return parts.empty() ? TokenSpan() : parts.front();
  }

  static bool is_changed(TokenSpan tokens, std::size_t at) {
    for (const std::string_view change : split("+= -= *= /= %= <<= >>= ++ --", ' ')) {
      if (spells(tokens, at + 1, change)) return true;
    }
    return at > 1 && std::ranges::any_of(split("++ -- (& ,&", ' '),
                                         [&](std::string_view change) { return spells(tokens, at - 2, change); });
  }

  void declare(const std::string& name, std::string value) {
    scopes_.back().variables[name] = std::move(value);
    declaring_ = true;
  }

  /// After its block, a variable that was changed there may have either value.
  void assign(const std::string& name, const std::string& value) {
    for (Scope& scope : std::span(scopes_).subspan(1)) {
      if (scope.variables.contains(name)) scope.variables[name].clear();
    }
    scopes_.back().variables[name] = conditional_ ? "" : value;
  }

  /// Where the name of the kernel stands, before its template arguments.
  static std::size_t kernel_position(TokenSpan tokens, std::size_t chevrons) {
    std::size_t at = chevrons - 1;
    if (tokens[at].text != ">") return at;
    int round = 0;
    for (int angles = 0; at > 0 && tokens[at].text != ";"; --at) {
      round += static_cast<int>(tokens[at].text == ")") - static_cast<int>(tokens[at].text == "(");
      if (round == 0) angles += static_cast<int>(tokens[at].text == ">") - static_cast<int>(tokens[at].text == "<");
      if (angles == 0) return at - 1;
    }
    return chevrons - 1;
  }

  void add_site(TokenSpan tokens, std::size_t chevrons) {
    constexpr std::size_t most_sites = 1024;
    const std::size_t end = find_outside_brackets(tokens, chevrons + 3, ">>>(");
    if (chevrons == 0 || end == tokens.size() || sites_.size() == most_sites) return;
    const std::size_t name = kernel_position(tokens, chevrons);
    LaunchSite site = launcher_;
    site.branch = branch();
    site.kernel = tokens[name].text;
    if (name + 3 <= chevrons) site.template_arguments = spelled_list(tokens.subspan(name + 2, chevrons - name - 3));
    site.configuration = spelled_list(tokens.subspan(chevrons + 3, end - chevrons - 3));
    site.arguments = spelled_list(inside(tokens, end + 3));
    for (const Scope& scope : scopes_) {
      for (const auto& [variable, value] : scope.variables) site.variables[variable] = value;
    }
    if (site.configuration.size() >= 2) sites_.push_back(std::move(site));
  }

  std::vector<Scope> scopes_{1};
  LaunchSite launcher_;
  int branches_ = 0;
  std::string switched_;
  // These three describe the statement so far.
  bool conditional_ = false;
  bool declaring_ = false;
  bool of_dim3_ = false;
  std::vector<LaunchSite> sites_;
};

/// The expression without the launcher's own names, so that it means the same outside it.
std::optional<std::string> self_contained(const std::string& expression, const LaunchSite& site, int depth = 0) {
  constexpr int deepest = 8;
  constexpr std::size_t longest = 1000;
  if (expression.empty() || depth > deepest) return std::nullopt;
  std::string text;
  std::size_t end = 0;
  for (const Token& token : code_tokens(expression)) {
    const bool member = text.ends_with('.') || text.ends_with("::");
    text.append(expression, end, token.at - end);
    end = token.at + token.text.size();
    const Definitions& known =
        site.template_parameters.contains(token.text) ? site.template_parameters : site.variables;
    const auto found = member ? known.end() : known.find(token.text);
    if (found == known.end()) {
      // PyTorch's dispatch macros define it.
      text += token.text == "scalar_t" ? "float" : token.text;
      continue;
    }
    const std::optional<std::string> value = self_contained(found->second, site, depth + 1);
    if (!value || text.size() > longest) return std::nullopt;
    text +=
        value->find_first_of("+-*/%?") == std::string::npos && !contains(*value, "<<") ? *value : "(" + *value + ")";
  }
  return text;
}

/// A type that is deduced from the arguments is taken to be float.
std::optional<std::string> instance_at(const Declaration& kernel, const LaunchSite& site) {
  std::vector<std::string> arguments;
  for (const std::string& written : site.template_arguments) {
    const std::optional<std::string> argument = self_contained(written, site);
    if (!argument) return std::nullopt;
    arguments.push_back(*argument);
  }
  const std::vector<DeclaredParameter> parameters = parameters_in(kernel.template_parameters);
  while (arguments.size() < parameters.size() && parameters[arguments.size()].value.empty()) {
    if (!parameters[arguments.size()].is_type || site.kernel.empty()) return std::nullopt;
    arguments.emplace_back("float");
  }
  return fmt::format("{}{}<{}>", kernel.scope, kernel.function, joined(arguments, ", "));
}

std::vector<std::string> instances_of(const Declaration& kernel, std::span<const LaunchSite> sites) {
  std::vector<std::string> instances;
  const auto add = [&](const LaunchSite& site) {
    const std::optional<std::string> instance = instance_at(kernel, site);
    if (instance && std::ranges::count(instances, *instance) == 0) instances.push_back(*instance);
  };
  for (const LaunchSite& site : sites) {
    if (site.kernel == kernel.function) add(site);
  }
  if (instances.empty()) add({});
  return instances;
}

}  // namespace

SourceLaunches launches_in(std::span<const TextFile> files, const std::string& source,
                           std::span<const std::string> directives) {
  const std::string text = expanded_source(files, source, directives);
  const std::vector<Token> tokens = code_tokens(text);
  const std::vector<Declaration> declarations = declarations_in(tokens);
  StatementReader reader;
  for (const Declaration& declaration : declarations) {
    if (declaration.body.empty()) {
      reader.read_global(declaration);
    } else if (!has_token(declaration.head, "__global__ __device__") &&
               contains(spelled_out(declaration.body), "<<<")) {
      reader.read_launcher(declaration, template_values(tokens, declaration));
    }
  }
  SourceLaunches launches{reader.take()};
  for (const Declaration& declaration : declarations) {
    if (!declaration.body.empty() && !declaration.template_parameters.empty() &&
        has_token(declaration.head, "__global__"))
      launches.instances[std::string(declaration.function)] = instances_of(declaration, launches.sites);
  }
  return launches;
}

}  // namespace warpmeter
