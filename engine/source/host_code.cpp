#include "source/host_code.hpp"

#include <algorithm>
#include <functional>

#include "source/declarations.hpp"
#include "text/strings.hpp"

namespace warpmeter {
namespace {

/// The words that mark device code, with the macros that stand for any of them.
std::string device_marks(std::span<const TextFile> files) {
  std::string marks = "__global__ __device__ __constant__ __shared__ __managed__ __syncthreads threadIdx blockIdx";
  for (const TextFile& file : files) {
    const std::string code = replaced(code_only(file.text), "\\\n", "");
    for (const std::string_view line : split(code, '\n')) {
      const auto [word, rest] = directive_of(line).value_or(Directive{});
      if (word == "define" && has_token(code_tokens(replaced(std::string(rest), "#", " ")), marks))
        marks.append(" ").append(until(rest, " \t("));
    }
  }
  return marks;
}

/// Without a constant or a specialisation, the device code might compile and mean something else.
bool is_host_only(const Declaration& declaration, std::string_view marks) {
  const bool specialises = declaration.body.empty() && declaration.tokens.front().text == "template" &&
                           has_token(declaration.head, "struct class");
  // A host function may hold a __device__ lambda.
  return !specialises && !has_token(declaration.head, marks) && !has_token(declaration.head, "constexpr") &&
         !has_token(declaration.body, "threadIdx blockIdx __shared__");
}

void blank_out(std::string& text, std::size_t at, std::size_t size) {
  std::ranges::replace_if(std::span(text).subspan(at, size), [](char c) { return c != '\n'; }, ' ');
}

bool drop_declarations(TextFile& file, std::string_view marks, const std::function<bool(const Declaration&)>& doomed) {
  std::string kept = file.text;
  const std::vector<Token> tokens = code_tokens(file.text);
  for (const Declaration& declaration : declarations_in(tokens)) {
    if (!is_host_only(declaration, marks) || !doomed(declaration)) continue;
    for (const Token& token : declaration.tokens) blank_out(kept, token.at, token.text.size());
  }
  std::swap(kept, file.text);
  return kept != file.text;
}

bool drop_includes(std::span<TextFile> files, const std::function<bool(std::string_view)>& doomed) {
  bool changed = false;
  for (TextFile& file : files) {
    for (const std::string_view line : split(file.text, '\n')) {
      const auto [word, rest] = directive_of(line).value_or(Directive{});
      if (word != "include" || rest.empty()) continue;
      const std::string_view header = until(rest.substr(1), "\">");
      if (header.size() + 2 > rest.size() || !doomed(header)) continue;
      // A comment that starts on this line may go on.
      const auto size = static_cast<std::size_t>(header.data() - line.data()) + header.size() + 1;
      blank_out(file.text, static_cast<std::size_t>(line.data() - file.text.data()), size);
      changed = true;
    }
  }
  return changed;
}

bool uses_a_binding(const Declaration& declaration) {
  const TokenSpan tokens = declaration.tokens;
  return std::ranges::any_of(tokens, [&](const Token& token) {
    const bool as_namespace = tokens.front().text == "using" || (&token != &tokens.back() && (&token)[1].text == "::");
    return (as_namespace && is_among(token.text, "torch at c10 py pybind11 nb nanobind")) ||
           is_among(until(token.text, "_"), "TORCH PYBIND11 C10 PyObject") || token.text == "NB_MODULE";
  });
}

}  // namespace

bool is_binding_header(std::string_view header) {
  return is_among(until(header, "/"), "torch ATen c10 THC pybind11 nanobind Python.h");
}

bool drop_bindings(std::span<TextFile> files) {
  if (!drop_includes(files, is_binding_header)) return false;
  const std::string marks = device_marks(files);
  for (TextFile& file : files) drop_declarations(file, marks, uses_a_binding);
  return true;
}

bool drop_include(std::span<TextFile> files, std::string_view header) {
  return drop_includes(files, [&](std::string_view included) { return included == header; });
}

bool drop_host_code_at(std::span<const TextFile> files, TextFile& file, const std::set<std::uint32_t>& lines) {
  std::vector<std::size_t> line_ends;
  for (std::size_t at = file.text.find('\n'); at != std::string::npos; at = file.text.find('\n', at + 1))
    line_ends.push_back(at);
  const auto line_of = [&](const Token& token) {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(line_ends, token.at) - line_ends.begin()) + 1;
  };
  return drop_declarations(file, device_marks(files), [&](const Declaration& declaration) {
    const auto first = lines.lower_bound(line_of(declaration.tokens.front()));
    return first != lines.end() && *first <= line_of(declaration.tokens.back());
  });
}

}  // namespace warpmeter
