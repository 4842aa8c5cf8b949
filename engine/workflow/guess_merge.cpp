#include "workflow/guess_merge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "source/lexer.hpp"
#include "text/strings.hpp"

namespace warpmeter::workflow {
namespace {

using Content = decltype(ProposedValue::content);

const ProposedValue* value_named(const ProposedValues& values, const std::string& key) {
  const auto found = std::ranges::find(values, key, &ProposedValue::key);
  return found == values.end() ? nullptr : &*found;
}

std::optional<Content> stated_in(const Setup& setup, SetupTable table, const std::string& key) {
  if (table == SetupTable::args)
    return setup.args.contains(key) ? std::optional(setup.args.at(key).content) : std::nullopt;
  if (table == SetupTable::params) {
    const auto param = std::ranges::find(setup.params, key, &Param::name);
    return param == setup.params.end() ? std::nullopt : std::optional<Content>(param->values);
  }
  const LaunchSpec& launch = setup.launch;
  const std::optional<Expression>& sides = key == "grid"    ? launch.grid
                                           : key == "block" ? launch.block
                                                            : launch.shared_bytes;
  return sides ? std::optional<Content>(ValueSpec{*sides}) : std::nullopt;
}

/// A grid is proposed as a list of sides, and read back as one text.
bool is_guess(const std::optional<Content>& stated, const ProposedValue* guess) {
  if (!stated || guess == nullptr || stated->index() != guess->content.index()) return false;
  if (std::holds_alternative<BufferSpec>(*stated)) return *stated == guess->content;
  const auto text = [](const Content& content) { return replaced(joined(std::get<ValueSpec>(content), ","), " ", ""); };
  return text(*stated) == text(guess->content);
}

/// With what the variant inherits. A kernel that was not guessed for has nothing.
ProposedLaunch launch_for(const Proposal& proposal, const std::string& kernel) {
  const auto variant = std::ranges::find(proposal.variants, kernel, [](const ProposedVariant& each) -> const auto& {
    return each.launches.front().kernel;
  });
  if (variant == proposal.variants.end()) return {};
  ProposedLaunch whole = variant->launches.front();
  for (const auto part : {&ProposedLaunch::launch, &ProposedLaunch::args}) {
    for (const ProposedValue& value : proposal.shared.*part) {
      if (value_named(whole.*part, value.key) == nullptr) (whole.*part).push_back(value);
    }
  }
  return whole;
}

/// Whether the key is that of the parameter, or of a member of it.
bool belongs_to(std::string_view key, std::string_view parameter) { return until(key, ".[") == parameter; }

/// Leaves the arguments that are the kernel's, and that `setup` does not give under another key: by position, or as
/// a whole struct.
void keep_open_args(ProposedValues& args, const Code& code, const Setup& setup) {
  std::erase_if(args, [&](const ProposedValue& arg) {
    for (std::size_t i = 0; i < code.parameters.size(); ++i) {
      const std::string& name = code.parameters[i].name;
      if (!belongs_to(arg.key, name)) continue;
      const bool whole = arg.key != name && setup.args.contains(name) &&
                         std::holds_alternative<ValueSpec>(setup.args.at(name).content) &&
                         std::get<ValueSpec>(setup.args.at(name).content).size() > 1;
      return whole || setup.args.contains(std::to_string(i) + arg.key.substr(name.size()));
    }
    return std::ranges::count(code.symbols, arg.key, &Symbol::name) == 0;
  });
}

std::vector<Expression*> expressions_of(Content& content) {
  std::vector<Expression*> all;
  if (auto* values = std::get_if<ValueSpec>(&content)) {
    for (Expression& value : *values) all.push_back(&value);
  } else if (auto& count = std::get<BufferSpec>(content).count) {
    all.push_back(&*count);
  }
  return all;
}

Expression with_names(const Expression& expression, const std::map<std::string, std::string>& names) {
  Expression renamed;
  std::size_t copied = 0;
  for (Lexer lexer(expression); const auto token = lexer.next();) {
    const auto name = names.find(std::string(token->text));
    if (name == names.end()) continue;
    renamed += expression.substr(copied, token->at - copied) + name->second;
    copied = token->at + token->text.size();
  }
  return renamed + expression.substr(copied);
}

bool mentions_name(Content content, const std::string& name) {
  return std::ranges::any_of(expressions_of(content),
                             [&](const Expression* each) { return with_names(*each, {{name, ""}}) != *each; });
}

/// "n" for "n_2".
std::string_view stem_of(std::string_view name) {
  const std::size_t last = name.find_last_not_of("0123456789");
  return last + 1 < name.size() && name[last] == '_' ? name.substr(0, last) : name;
}

/// The earlier parameter that meant the same: best one of the same value, else one of the same name.
const ProposedValue* counterpart(const ProposedValue& param, const ProposedValues& before) {
  const ProposedValue* found = nullptr;
  for (const ProposedValue& each : before) {
    if (stem_of(each.key) != stem_of(param.key) || each.reason != param.reason) continue;
    if (each.content == param.content) return &each;
    if (each.key == param.key) found = &each;
  }
  return found;
}

}  // namespace

GuessMerge::GuessMerge(ExperimentEdit& edit, Proposal before, Proposal now, bool replaces)
    : edit_(&edit), before_(std::move(before)), now_(std::move(now)), replaces_(replaces) {
  name_params_as_before();
}

// A proposal numbers its sizes in the order of the kernels, so a new kernel can make `n` mean something else.
void GuessMerge::name_params_as_before() {
  std::map<std::string, std::string> names;
  std::set<std::string> taken;
  for (const ProposedValue& param : before_.params) taken.insert(param.key);
  for (ProposedValue& param : now_.params) {
    std::string name = param.key;
    if (const ProposedValue* same = counterpart(param, before_.params)) {
      name = same->key;
    } else {
      for (int number = 2; !taken.insert(name).second; ++number)
        name = fmt::format("{}_{}", stem_of(param.key), number);
    }
    names[std::exchange(param.key, name)] = name;
  }
  std::vector<ProposedLaunch*> launches{&now_.shared};
  for (ProposedVariant& variant : now_.variants) launches.push_back(&variant.launches.front());
  for (ProposedLaunch* launch : launches) {
    for (ProposedValues* values : {&launch->launch, &launch->args}) {
      for (ProposedValue& value : *values) {
        for (Expression* expression : expressions_of(value.content)) *expression = with_names(*expression, names);
      }
    }
  }
}

std::vector<std::string> GuessMerge::merge(Owner owner, const std::string& kernel_before, const std::string& kernel,
                                           const Code& code) {
  const ProposedLaunch before = kernel_before.empty() ? before_.shared : launch_for(before_, kernel_before);
  ProposedLaunch now = launch_for(now_, kernel);
  const Experiment& experiment = edit_->experiment();
  keep_open_args(now.args, code, owner ? setup_of(experiment, experiment.variants[*owner]) : experiment.setup);
  // A device variable that an author gives no value is meant to start as zeros.
  std::erase_if(now.args, [&](const ProposedValue& arg) {
    return !replaces_ && std::ranges::count(code.symbols, arg.key, &Symbol::name) > 0;
  });
  if (!kernel_before.empty()) carry_renamed(owner, before.args, now.args);
  for (const ProposedValue& value : now.launch)
    merge_value(owner, SetupTable::launch, value, value_named(before.launch, value.key));
  for (const ProposedValue& value : now.args)
    merge_value(owner, SetupTable::args, value, value_named(before.args, value.key));
  for (const ProposedValue& arg : before.args) {
    if (owner && value_named(now.args, arg.key) == nullptr &&
        is_guess(stated_in(edit_->own_setup(owner), SetupTable::args, arg.key), &arg)) {
      edit_->remove_value(owner, SetupTable::args, arg.key);
      changed_.push_back(arg.key);
    }
  }
  return std::exchange(changed_, {});
}

// Where one parameter went and one of the same kind came, it was renamed, and what the user gave it goes along.
void GuessMerge::carry_renamed(Owner owner, const ProposedValues& before, const ProposedValues& now) {
  ProposedValues came = now;
  std::erase_if(came, [&](const ProposedValue& arg) { return value_named(before, arg.key) != nullptr; });
  for (const Owner holder : {owner, Owner()}) {
    ProposedValues went = before;
    std::erase_if(went, [&](const ProposedValue& arg) {
      return value_named(now, arg.key) != nullptr || !edit_->own_setup(holder).args.contains(arg.key);
    });
    std::erase_if(went, [&](const ProposedValue& arg) { return !holder && any_kernel_takes(arg.key); });
    if (went.size() != 1 || came.size() != 1 || went[0].content.index() != came[0].content.index()) continue;
    const Setup& own = edit_->own_setup(holder);
    if (own.args.contains(came[0].key) || is_guess(stated_in(own, SetupTable::args, went[0].key), went.data()))
      continue;
    edit_->rename_arg(holder, went[0].key, came[0].key);
    changed_.push_back(came[0].key);
  }
}

void GuessMerge::merge_value(Owner owner, SetupTable table, const ProposedValue& value, const ProposedValue* before) {
  const std::optional<Content> own = stated_in(edit_->own_setup(owner), table, value.key);
  const std::optional<Content> shared = stated_in(edit_->own_setup({}), table, value.key);
  const std::optional<Content>& stated = own ? own : shared;
  const bool alone = edit_->experiment().variants.size() <= 1;
  if (!stated) {
    const bool is_default = value.key == "shared_bytes" && value.content == Content(ValueSpec{"0"});
    if (!is_default) write(table == SetupTable::args || alone ? Owner() : owner, table, value);
    return;
  }
  // Where no variants are listed, one kernel cannot have a value of its own.
  if (is_guess(stated, &value) || (!owner && now_.variants.size() > 1)) return;
  const bool follows = replaces_ && (is_guess(stated, before) ||
                                     (!own && is_guess(stated, value_named(before_.shared.args, value.key))));
  const bool other_kind = !own && stated->index() != value.content.index();
  if (!follows && !other_kind) return;
  if (own && owner && is_guess(shared, &value)) {
    edit_->remove_value(owner, table, value.key);
    changed_.push_back(value.key);
  } else {
    write(own || !alone || !follows ? owner : Owner(), table, value);
  }
}

void GuessMerge::write(Owner owner, SetupTable table, const ProposedValue& value) {
  merge_params(value);
  edit_->set_guess(owner, table, value);
  changed_.push_back(value.key);
}

// A size that several variants share stays, so that their figures do not change with one kernel's edit.
void GuessMerge::merge_params(const ProposedValue& user) {
  for (const ProposedValue& param : now_.params) {
    if (!mentions_name(user.content, param.key)) continue;
    const std::optional<Content> stated = stated_in(edit_->own_setup({}), SetupTable::params, param.key);
    const bool follows = replaces_ && edit_->experiment().variants.size() == 1 &&
                         is_guess(stated, value_named(before_.params, param.key)) && !is_guess(stated, &param);
    if (!stated || follows) edit_->set_guess({}, SetupTable::params, param);
  }
}

bool GuessMerge::only_guesses(std::size_t variant, const std::string& kernel_before) const {
  const VariantSpec& spec = edit_->experiment().variants.at(variant);
  const Setup& own = spec.overrides;
  if (!spec.flags.empty() || !spec.then.empty() || !spec.replay.empty() || spec.reference || !own.params.empty() ||
      own.work)
    return false;
  const ProposedLaunch guess = launch_for(before_, kernel_before);
  const auto is_guessed = [&](SetupTable table, const ProposedValues& values, const std::string& key) {
    const std::optional<Content> stated = stated_in(own, table, key);
    return !stated || is_guess(stated, value_named(values, key));
  };
  return std::ranges::all_of(
             all_values<LaunchKey>(),
             [&](LaunchKey key) { return is_guessed(SetupTable::launch, guess.launch, std::string(name_of(key))); }) &&
         std::ranges::all_of(own.args,
                             [&](const auto& arg) { return is_guessed(SetupTable::args, guess.args, arg.first); });
}

bool GuessMerge::any_kernel_takes(const std::string& key) const {
  return value_named(now_.shared.args, key) != nullptr ||
         std::ranges::any_of(now_.variants, [&](const ProposedVariant& variant) {
           return value_named(variant.launches.front().args, key) != nullptr;
         });
}

std::vector<std::string> GuessMerge::drop_unused() {
  std::vector<std::string> dropped;
  for (const ProposedValue& arg : before_.shared.args) {
    if (any_kernel_takes(arg.key) || !is_guess(stated_in(edit_->own_setup({}), SetupTable::args, arg.key), &arg))
      continue;
    edit_->remove_value({}, SetupTable::args, arg.key);
    dropped.push_back(arg.key);
  }
  return dropped;
}

}  // namespace warpmeter::workflow
