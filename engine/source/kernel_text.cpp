#include "source/kernel_text.hpp"

#include <algorithm>

#include "source/declarations.hpp"
#include "text/strings.hpp"

namespace warpmeter {
namespace {

bool defines_kernel(const Declaration& declaration) {
  return !declaration.body.empty() && !declaration.function.empty() && has_token(declaration.head, "__global__");
}

void add_uses(const Declaration& kernel, std::set<std::string>& uses) {
  const TokenSpan body = kernel.body;
  for (std::size_t i = 0; i < body.size(); ++i) {
    const std::string_view word = body[i].text;
    if (body[i].kind != Token::Kind::word) continue;
    if (is_among(word, "blockIdx threadIdx") && i + 2 < body.size()) {
      uses.insert(spelled_out(body.subspan(i, 3)));
    } else if (word == "extern" ||
               (!is_among(word, "const int float double unsigned") && has_token(kernel.head, word))) {
      uses.emplace(word);
    }
  }
}

}  // namespace

KernelInterfaces kernel_interfaces(std::span<const TextFile> sources) {
  KernelInterfaces kernels;
  for (const TextFile& source : sources) {
    const std::vector<Token> tokens = code_tokens(source.text);
    for (const Declaration& declaration : declarations_in(tokens)) {
      if (defines_kernel(declaration)) {
        KernelInterface& kernel = kernels[std::string(declaration.function)];
        kernel.signature += spelled_out(declaration.template_parameters) + spelled_out(declaration.head);
        kernel.is_template = kernel.is_template || !declaration.template_parameters.empty();
        add_uses(declaration, kernel.uses);
      } else if (declaration.tokens.front().text == "template") {
        for (auto& [name, kernel] : kernels) {
          if (kernel.is_template && has_token(declaration.head, name))
            kernel.signature += spelled_out(declaration.head);
        }
      }
    }
  }
  return kernels;
}

std::vector<KernelDefinition> kernel_definitions(std::string_view source) {
  std::vector<KernelDefinition> definitions;
  const std::vector<Token> tokens = code_tokens(source);
  for (const Declaration& declaration : declarations_in(tokens)) {
    if (!defines_kernel(declaration) || declaration.body.back().text != "}") continue;
    const auto name = std::ranges::find(declaration.head, declaration.function, &Token::text);
    definitions.push_back(
        {std::string(declaration.function), declaration.tokens.front().at, name->at, declaration.body.back().at + 1});
  }
  return definitions;
}

}  // namespace warpmeter
