#include "ptx/functions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <utility>

#include "text/strings.hpp"

namespace warpmeter::ptx {
namespace {

using Kind = Statement::Kind;

bool is_debug_label(const Statement& statement) {
  return statement.kind == Kind::label &&
         (statement.opcode.starts_with("$L__tmp") || statement.opcode.starts_with("$L__func_"));
}

/// Follows the .file and .loc directives.
class LineTable {
 public:
  LineTable(const Statements& module, Locate locate) : locate_(std::move(locate)) {
    for (const Statement& file : module) {
      if (file.is(".file") && file.operands.size() > 1)
        paths_[integer_in(file.operands[0])] = until(after(file.operands[1], "\""), "\"");
    }
  }

  /// Code inlined from a toolkit header belongs to the user's line that called it.
  SourceLine follow(std::span<const std::string> operands) {
    if (!locate_) return {};
    const Position position = position_in(operands);
    std::optional<SourceLine> own = locate_(paths_[position[0]], static_cast<std::uint32_t>(position[1]));
    const auto caller = std::ranges::find(operands, "inlined_at");
    if (!own && caller != operands.end()) own = known_[position_in({caller + 1, operands.end()})];
    return known_[position] = own.value_or(SourceLine{});
  }

 private:
  /// File number, line and column.
  using Position = std::array<std::int64_t, 3>;

  static Position position_in(std::span<const std::string> words) {
    return words.size() < 3 ? Position{} : Position{integer_in(words[0]), integer_in(words[1]), integer_in(words[2])};
  }

  Locate locate_;
  std::map<std::int64_t, std::string_view> paths_;
  std::map<Position, SourceLine> known_;
};

class FunctionReader {
 public:
  FunctionReader(const Statements& module, LineTable& table) : module_(&module), table_(&table) {}

  /// Moves `at` from the header to the last statement. Nothing for a mere declaration.
  std::optional<Function> read(std::size_t& at) {
    function_.symbol = (*module_)[at].declared(".entry .func");
    function_.kernel = !(*module_)[at].declared(".entry").empty();
    for (; at < module_->size(); ++at) {
      const Statement& statement = (*module_)[at];
      add(statement, at);
      if (statement.kind == Kind::open_scope && depth_++ == 0) function_.opening = at;
      if (statement.kind == Kind::close_scope && --depth_ <= 0) break;
      if (depth_ == 0 && statement.text.ends_with(';') && !statement.is(".pragma")) return std::nullopt;
    }
    if (function_.opening == 0) return std::nullopt;
    list("\n");
    return std::move(function_);
  }

 private:
  void add(const Statement& statement, std::size_t at) {
    list(statement.before);
    if (statement.is(".loc")) {
      source_ = table_->follow(statement.operands);
      if (!std::exchange(located_, true)) function_.defined = source_;
      return;
    }
    if (is_debug_label(statement)) return;
    if (statement.is_instruction()) add_to_block(statement, at);
    // A label before one of these names a table, and is no place to jump to.
    if (statement.kind == Kind::label && !module_->at(at + 1).is(".callprototype .calltargets .branchtargets"))
      block_ended_ = true;
    for (const std::string& operand : statement.operands) {
      if (const std::string_view name = name_in(operand); !name.starts_with('%')) function_.names.emplace(name);
    }
    list(statement.text);
  }

  void add_to_block(const Statement& instruction, std::size_t at) {
    // Nothing may come between a call and the loads of its results.
    loads_results_ = (called_ || loads_results_) && instruction.is("ld") && instruction.has("param");
    called_ = instruction.is("call");
    if (block_ended_ && !loads_results_) {
      function_.blocks.emplace_back();
      block_ended_ = false;
    }
    function_.blocks.back().push_back({at, function_.lines.size()});
    // Lanes may leave in a call, and meet again at a barrier.
    block_ended_ = block_ended_ || instruction.is("bra brx call ret exit trap bar barrier");
  }

  void list(std::string_view text) {
    for (const char c : without_comments(text)) {
      if (line_.empty()) line_depth_ = depth_;
      if (c == '\n') {
        end_line();
      } else {
        line_ += c;
      }
    }
  }

  void end_line() {
    const std::string text = replaced(replaced(std::string(trimmed(line_)), " \t", " "), "\t", " ");
    line_.clear();
    if (text.empty()) return;
    const bool flush_left = line_depth_ == 0 || text.ends_with(':') || (line_depth_ == 1 && text == "}");
    function_.lines.push_back(flush_left ? PtxLine{text} : PtxLine{"  " + text, source_});
  }

  const Statements* module_;
  LineTable* table_;
  Function function_;
  std::string line_;
  SourceLine source_;
  int depth_ = 0;
  int line_depth_ = 0;  ///< Where `line_` began.
  bool located_ = false;
  bool block_ended_ = true;
  bool called_ = false;
  bool loads_results_ = false;
};

}  // namespace

std::vector<Function> functions_of(const Statements& module, const Locate& locate) {
  LineTable table(module, locate);
  std::vector<Function> functions;
  for (std::size_t at = 0; at < module.size(); ++at) {
    if (module[at].declared(".entry .func").empty()) continue;
    if (auto function = FunctionReader(module, table).read(at)) functions.push_back(std::move(*function));
  }
  return functions;
}

std::vector<const Function*> reached_from(const std::string& kernel, const std::vector<Function>& all) {
  std::vector<const Function*> reached{&*std::ranges::find(all, kernel, &Function::symbol)};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const Function& other : all) {
      if (!other.kernel && reached[i]->names.contains(other.symbol) && std::ranges::count(reached, &other) == 0)
        reached.push_back(&other);
    }
  }
  return reached;
}

std::vector<std::string> variables_of(const Statements& module) {
  std::vector<std::string> names;
  for (const Statement& statement : module) {
    if (const std::string_view name = statement.declared(".global .const"); !name.empty()) names.emplace_back(name);
  }
  return names;
}

void declare_words(Statements& module, std::string_view name, std::size_t words) {
  for (Statement& statement : module) {
    if (statement.is(".address_size"))
      statement.text += fmt::format("\n.visible .global .align 128 .u64 {}[{}];", name, words);
  }
}

void strip_instructions(Statements& module) {
  bool in_body = false;
  for (Statement& statement : module) {
    // Those of inline assembly are indented, and may repeat in the scopes that go.
    const bool stays = statement.opcode.starts_with("$L__") && statement.before.ends_with('\n');
    if (stays && statement.opcode.starts_with("$L__func_")) in_body = statement.opcode.starts_with("$L__func_begin");
    if (in_body && !stays) statement.text.clear();
  }
}

}  // namespace warpmeter::ptx
