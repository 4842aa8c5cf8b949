#include "formats/proposal_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/experiment_file.hpp"
#include "formats/toml_values.hpp"
#include "text/strings.hpp"

namespace warpmeter {
namespace {

/// Names come from the user's files, and a line end in one must not end the comment.
std::string comment(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return "# " + text + "\n";
}

/// `lead` goes before each reason. Empty without values.
std::string table_text(const std::string& header, const ProposedValues& values, const std::string& lead) {
  if (values.empty()) return {};
  std::string text = fmt::format("\n[{}]\n", header);
  for (const auto& [key, content, reason] : values) {
    const bool bare = is_identifier(key) && std::ranges::all_of(key, [](unsigned char c) { return c < 0x80; });
    text += fmt::format("{} = {}{}", bare ? key : toml_string(key), toml_values::argument({content}),
                        reason.empty() ? "\n" : "  " + comment(lead + reason));
  }
  return text;
}

std::string launch_text(const std::string& owner, const ProposedLaunch& launch, const std::string& lead) {
  return table_text(owner + "launch", launch.launch, lead) + table_text(owner + "args", launch.args, lead);
}

std::string replay_text(const Replayed& launches) {
  std::vector<Expression> numbers;
  for (const std::uint32_t number : launches) numbers.push_back(std::to_string(number));
  return numbers.empty() ? "" : "replay = " + toml_values::expressions(numbers) + "\n";
}

std::string variant_text(const ProposedVariant& variant, const std::string& lead) {
  std::string text = fmt::format("[[variant]]\nname = {}\nkernel = {}\n", toml_string(variant.name),
                                 toml_string(variant.launches.front().kernel));
  if (!variant.group.empty()) text += "group = " + toml_string(variant.group) + "\n";
  if (!variant.source.empty()) text += "source = " + toml_string(variant.source) + "\n";
  if (!variant.arch.empty()) text += "arch = " + toml_string(variant.arch) + "\n";
  text += replay_text(variant.launches.front().replay);
  if (!variant.flags.empty()) text += "flags = " + toml_values::texts(variant.flags) + "\n";
  if (!variant.why_unticked.empty()) text += "ticked = false  " + comment("It " + variant.why_unticked + ".");
  text += launch_text("variant.", variant.launches.front(), lead);
  for (const ProposedLaunch& later : std::span(variant.launches).subspan(1)) {
    text += fmt::format("\n[[variant.then]]\nkernel = {}\n", toml_string(later.kernel)) + replay_text(later.replay) +
            launch_text("variant.then.", later, lead);
  }
  return text;
}

}  // namespace

TextFile proposal_toml(const Proposal& proposal, const Bundle& lone_source) {
  std::string description = proposal.guessed
                                ? "The launch and the arguments are guesses. Check them before you trust the figures."
                                : "The launches and their inputs were captured from the program.";
  for (const std::string& note : proposal.notes) description += "\n" + note;
  const Experiment& before = lone_source.parsed;
  std::string text = fmt::format("format = {}\ntitle = {}\ndescription = {}\n", experiment_format,
                                 toml_string(before.title), toml_values::prose(description));
  if (!before.setup.source.empty()) text += "source = " + toml_string(before.setup.source) + "\n";
  if (!proposal.capture.empty()) text += "capture = " + toml_string(proposal.capture) + "\n";
  text += toml_values::program(before.program);
  const std::string lead = proposal.guessed ? "guess: " : "";
  text += table_text("params", proposal.params, lead) + launch_text("", proposal.shared, lead);
  for (const GroupSpec& group : proposal.groups) {
    text += fmt::format("\n[[group]]\nname = {}\nkind = {}\nreason = {}\n", toml_string(group.name),
                        toml_string(name_of(group.kind)), toml_string(group.reason));
  }
  for (const ProposedVariant& variant : proposal.variants) {
    text += "\n";
    if (proposal.guessed && &variant == &proposal.variants.front())
      text += comment("The first variant is the baseline. Remove any that only prepares data, with its [args].");
    text += variant_text(variant, lead);
  }
  return {lone_source.toml.path, text};
}

}  // namespace warpmeter
