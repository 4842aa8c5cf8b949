#include "code/source_text.hpp"

#include <algorithm>

#include "source/lexer.hpp"
#include "text/strings.hpp"

namespace warpmeter::gui {
namespace {

constexpr int tab_width = 4;

constexpr std::string_view keywords =
    "asm auto bool break case char class const constexpr continue default do double else enum extern false float for "
    "if inline int long namespace return short signed sizeof static struct switch template true typedef typename union "
    "unsigned using void volatile while";

constexpr std::string_view python_keywords =
    "False None True and as assert break class continue def del elif else except finally for from global if import in "
    "is lambda not or pass raise return try while with yield";

/// `text` starts with the opening quotes.
std::size_t python_string_size(std::string_view text) {
  const std::string_view quotes = text.substr(0, text.starts_with(std::string(3, text.front())) ? 3 : 1);
  for (std::size_t at = quotes.size(); at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text.substr(at).starts_with(quotes)) return at + quotes.size();
    if (text[at] == '\n' && quotes.size() == 1) return at;
  }
  return text.size();
}

/// Null for plain text.
QColor Theme::* colour_of(const Token& token, const Token& previous) {
  if (token.kind == Token::Kind::comment) return &Theme::muted;
  if (token.kind != Token::Kind::word && token.kind != Token::Kind::punctuation) return &Theme::warning;
  const bool directive = token.in_directive && (token.text == "#" || previous.text == "#");
  const bool qualifier = token.text.size() > 4 && token.text.starts_with("__") && token.text.ends_with("__");
  return directive || qualifier || is_among(token.text, keywords) ? &Theme::accent : nullptr;
}

}  // namespace

SourceText::SourceText(std::string text, Syntax syntax) : text_(std::move(text)) {
  std::size_t start = 0;
  for (const std::string_view each : split(text_, '\n')) {
    if (start < text_.size()) lines_.push_back({start, each.size()});
    start += each.size() + 1;
    longest_ = std::max(longest_, static_cast<int>(each.size() + (std::ranges::count(each, '\t') * (tab_width - 1))));
  }
  if (syntax == Syntax::python) {
    ink_python();
  } else {
    ink_cuda();
  }
}

void SourceText::ink_python() {
  const std::string_view text = text_;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    const auto word = static_cast<std::size_t>(std::ranges::find_if_not(rest, is_word_character) - rest.begin());
    Span span{at, std::max<std::size_t>(word, 1)};
    if (rest.starts_with('#')) {
      span = {at, until(rest, "\n").size(), &Theme::muted};
    } else if (rest.starts_with('"') || rest.starts_with('\'')) {
      span = {at, python_string_size(rest), &Theme::warning};
    } else if (std::isdigit(static_cast<unsigned char>(rest.front())) != 0) {
      span.colour = &Theme::warning;
    } else if (is_among(rest.substr(0, word), python_keywords)) {
      span.colour = &Theme::accent;
    }
    if (span.colour != nullptr) inks_.push_back(span);
    at += span.size;
  }
}

void SourceText::ink_cuda() {
  Token previous;
  Lexer lexer(text_);
  while (const auto token = lexer.next()) {
    if (const auto colour = colour_of(*token, previous)) inks_.push_back({token->at, token->text.size(), colour});
    previous = *token;
  }
}

QString SourceText::line(int index) const {
  return QString::fromStdString(text_.substr(lines_[index].start, lines_[index].size));
}

CodeText SourceText::coloured(int index, const Theme& theme) const {
  CodeText shown{{}, theme.text};
  std::size_t done = lines_[index].start;
  const std::size_t end = done + lines_[index].size;
  const auto show_up_to = [&](std::size_t byte) {
    const std::size_t from = std::exchange(done, std::clamp(byte, done, end));
    shown.text += QString::fromStdString(text_.substr(from, done - from)).replace('\t', QString(tab_width, ' '));
    return shown.text.size();
  };
  auto ink = std::ranges::upper_bound(inks_, done, {}, [](const Span& each) { return each.start + each.size; });
  for (; ink != inks_.end() && ink->start < end; ++ink) {
    const qsizetype start = show_up_to(ink->start);
    shown.inks.push_back({start, show_up_to(ink->start + ink->size) - start, theme.*ink->colour});
  }
  show_up_to(end);
  return shown;
}

}  // namespace warpmeter::gui
