#pragma once

#include <functional>
#include <map>
#include <string>

#include "model/launch.hpp"
#include "plan/expression.hpp"

namespace warpmeter::plan {

struct StoredContents {
  std::string path;
  std::uint64_t bytes = 0;
  std::optional<SavedBytes> saved;  ///< In place of the path.
};

/// Finds what a file or a captured fill names. Throws InputError.
using ContentFinder = std::function<StoredContents(const BufferSpec&)>;

/// Where an entry of [args] is being read.
struct ArgScope {
  std::string file;
  Args args;
  const Names* names = nullptr;

  [[noreturn]] void fail(const ArgSpec& spec, std::string_view message) const;
  /// Throws BadValue unless the type can hold the value.
  [[nodiscard]] Number number_for(Scalar scalar, const Expression& expression, const std::string& name) const;
};

/// Plans the buffers of one variant, in which one name is one memory through all its launches. Throws InputError.
class BufferPlanner {
 public:
  explicit BufferPlanner(ContentFinder finder = {}) : finder_(std::move(finder)) {}

  /// `name` is the parameter's or the variable's.
  BufferPlan plan(const ArgScope& scope, const std::string& name, const ArgSpec& arg, const Layout& element);

 private:
  struct Known {
    BufferPlan plan;
    std::uint32_t line = 0;
  };

  [[nodiscard]] BufferPlan fresh(const ArgScope& scope, const std::string& name, const ArgSpec& arg,
                                 const Layout& element) const;
  [[nodiscard]] BufferPlan copy(const ArgScope& scope, const std::string& name, const ArgSpec& arg,
                                const Layout& element) const;
  void attach_contents(const ArgScope& scope, const ArgSpec& arg, BufferPlan& plan) const;

  ContentFinder finder_;
  std::map<std::string, Known> known_;
};

}  // namespace warpmeter::plan
