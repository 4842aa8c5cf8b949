#include "source/macros.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "source/declarations.hpp"
#include "text/strings.hpp"

namespace warpmeter {
namespace {

class Preprocessor {
 public:
  explicit Preprocessor(std::span<const TextFile> files) : files_(files) { macros_["__CUDACC__"]; }

  void read(const std::string& source) {
    const std::string_view text = keep(replaced(source, "\\\n", " "));
    std::vector<Token> code;
    std::vector<Token> directive;
    const auto finish_directive = [&] {
      if (directive.size() > 1) obey(directive[1].text, TokenSpan(directive).subspan(2));
      directive.clear();
    };
    std::size_t end = 0;
    for (Lexer lexer(text); const auto token = lexer.next();) {
      if (contains(text.substr(end, token->at - end), "\n")) finish_directive();
      end = token->at + token->text.size();
      if (token->kind == Token::Kind::comment || token->kind == Token::Kind::raw_string) continue;
      if (token->in_directive) {
        emit(std::exchange(code, {}));
        directive.push_back(*token);
      } else if (is_active()) {
        code.push_back(*token);
      }
    }
    finish_directive();
    emit(code);
  }

  void include(const std::string& name) {
    const std::string ending = "/" + replaced(bundle_path(name), "../", "");
    auto file = std::ranges::find(files_, name, &TextFile::path);
    if (file == files_.end())
      file = std::ranges::find_if(files_, [&](const TextFile& each) { return ("/" + each.path).ends_with(ending); });
    if (file != files_.end() && included_.insert(file->path).second) read(file->text);
  }

  std::string take() { return std::move(output_); }

 private:
  struct Macro {
    std::optional<std::vector<std::string_view>> parameters;
    std::vector<Token> body;
  };

  enum class Branch : std::uint8_t { taken, awaited, passed };

  std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }

  [[nodiscard]] bool is_active() const { return branches_.empty() || branches_.back() == Branch::taken; }

  bool holds(std::string_view word, TokenSpan condition) {
    if (condition.empty()) return false;
    if (word.ends_with("def")) return macros_.contains(condition.front().text) != word.ends_with("ndef");
    const bool negated = condition.front().text == "!";
    if (negated) condition = condition.subspan(1);
    if (has_token(condition, "defined") && is_among(std::to_string(condition.size()), "2 4"))
      return macros_.contains(condition[condition.size() / 2].text) != negated;
    const std::vector<Token> value = expand(condition);
    if (value.size() != 1) return true;
    return (leading_number(value.front().text) != 0 || value.front().text == "true") != negated;
  }

  void obey(std::string_view word, TokenSpan rest) {
    if (word.starts_with("if")) {
      branches_.push_back(is_active() ? Branch::awaited : Branch::passed);
      if (branches_.back() == Branch::awaited && holds(word, rest)) branches_.back() = Branch::taken;
    } else if (word.starts_with("el") && !branches_.empty()) {
      if (branches_.back() == Branch::taken) branches_.back() = Branch::passed;
      if (branches_.back() == Branch::awaited && (word == "else" || holds(word, rest)))
        branches_.back() = Branch::taken;
    } else if (word == "endif" && !branches_.empty()) {
      branches_.pop_back();
    } else if (is_active() && !rest.empty()) {
      obey_unconditional(word, rest);
    }
  }

  void obey_unconditional(std::string_view word, TokenSpan rest) {
    if (word == "define") define(rest);
    if (word == "undef") macros_.erase(rest.front().text);
    if (word == "include") include(std::string(until(spelled_out(rest).substr(1), "\">")));
  }

  void define(TokenSpan line) {
    Macro macro;
    std::size_t start = 1;
    if (line.size() > 2 && line[1].text == "(" && line[1].at == line[0].at + line[0].text.size()) {
      start = std::min(closing_bracket(line, 1), line.size() - 1) + 1;
      macro.parameters.emplace();
      for (const TokenSpan parameter : comma_separated(line.subspan(2, start - 3))) {
        if (!parameter.empty())
          macro.parameters->push_back(parameter[0].text == "." ? "__VA_ARGS__" : parameter[0].text);
      }
    }
    macro.body.assign(line.begin() + static_cast<std::ptrdiff_t>(start), line.end());
    macros_[line.front().text] = std::move(macro);
  }

  /// Only round brackets hide a comma from the preprocessor.
  static std::vector<TokenSpan> arguments_in(TokenSpan list, std::size_t most) {
    std::vector<TokenSpan> arguments;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t i = 0; i < list.size() && arguments.size() + 1 < most; ++i) {
      depth += static_cast<int>(list[i].text == "(") - static_cast<int>(list[i].text == ")");
      if (depth != 0 || list[i].text != ",") continue;
      arguments.push_back(list.subspan(start, i - start));
      start = i + 1;
    }
    arguments.push_back(list.subspan(start));
    arguments.resize(most);
    return arguments;
  }

  std::vector<Token> substituted(const Macro& macro, TokenSpan list) {
    const std::vector<std::string_view> names = macro.parameters.value_or(std::vector<std::string_view>());
    const std::vector<TokenSpan> arguments = arguments_in(list, names.size());
    std::vector<Token> result;
    int hashes = 0;
    for (const Token& token : macro.body) {
      if (token.text == "#") {
        ++hashes;
        continue;
      }
      const auto name = std::ranges::find(names, token.text);
      TokenSpan piece =
          name == names.end() ? TokenSpan(&token, 1) : arguments[static_cast<std::size_t>(name - names.begin())];
      if (!spend(piece.size())) break;
      if (hashes == 1) {
        result.push_back({.kind = Token::Kind::literal, .text = "\"\""});
        piece = {};
      } else if (hashes > 1 && !result.empty() && !piece.empty() && spend(result.back().text.size())) {
        result.back().text = keep(std::string(result.back().text).append(piece.front().text));
        piece = piece.subspan(1);
      }
      result.insert(result.end(), piece.begin(), piece.end());
      hashes = 0;
    }
    return result;
  }

  /// Macros can double their size at each step.
  bool spend(std::size_t tokens) {
    budget_ -= std::min(budget_, tokens);
    return budget_ > 0;
  }

  std::vector<Token> expand(TokenSpan tokens) {
    constexpr std::size_t deepest = 32;
    std::vector<Token> result;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const auto macro = macros_.find(tokens[i].text);
      const bool usable = macro != macros_.end() && open_.size() < deepest && spend(1) &&
                          std::ranges::count(open_, tokens[i].text) == 0;
      const bool called = usable && macro->second.parameters && i + 1 < tokens.size() && tokens[i + 1].text == "(";
      if (!usable || (macro->second.parameters && !called)) {
        result.push_back(tokens[i]);
        continue;
      }
      const std::size_t end = called ? closing_bracket(tokens, i + 1) : i;
      open_.push_back(macro->first);
      const TokenSpan list = called ? tokens.subspan(i + 2, end - i - 2) : TokenSpan();
      std::ranges::copy(expand(substituted(macro->second, list)), std::back_inserter(result));
      open_.pop_back();
      i = end;
    }
    return result;
  }

  void emit(const std::vector<Token>& code) {
    for (const Token& token : expand(code)) output_.append(token.text).append(" ");
  }

  std::span<const TextFile> files_;
  std::deque<std::string> texts_;  ///< What the tokens point into.
  std::map<std::string_view, Macro> macros_;
  std::vector<std::string_view> open_;  ///< The macros that are being expanded.
  std::vector<Branch> branches_;
  std::set<std::string> included_;
  std::size_t budget_ = 1 << 20;
  std::string output_;
};

}  // namespace

std::string expanded_source(std::span<const TextFile> files, const std::string& source,
                            std::span<const std::string> directives) {
  Preprocessor preprocessor(files);
  preprocessor.read(joined(directives, "\n"));
  preprocessor.include(source);
  return preprocessor.take();
}

}  // namespace warpmeter
