#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/toml_outline.hpp"
#include "model/bundle.hpp"

namespace warpmeter {

/// Edits TOML as text, so that comments, order and layout survive. Values are given as TOML.
/// Every function throws InputError if the text is not TOML, or would no longer be.
class TomlPatch {
 public:
  /// A new top-level [table] goes above the array of tables `list`.
  TomlPatch(TextFile file, std::string list);

  [[nodiscard]] const std::string& text() const { return file_.text; }
  [[nodiscard]] bool has(const TomlPath& path) const;
  [[nodiscard]] bool has_members(const TomlPath& path) const;

  void set(const TomlPath& path, const std::string& value);
  /// Replaces the comment at the end of the value's line. Inside braces there is no room for one.
  void set_comment(const TomlPath& path, const std::string& comment);
  /// Adds a comment above the line on which the value's key stands.
  void comment_above(const TomlPath& path, const std::string& comment);
  /// As it is written; empty where there is none.
  [[nodiscard]] std::string value_text(const TomlPath& path) const;
  void erase(const TomlPath& path);
  /// False for a table written with a header or with dotted keys, whose name stands in several places.
  bool rename(const TomlPath& path, const std::string& key);

  /// These work on the tables of `list`, each of which moves with its comments and sub-tables.
  void append_item();
  void duplicate_item(std::size_t index);
  void swap_with_next_item(std::size_t index);
  void erase_item(std::size_t index);

 private:
  struct Splice {
    TextSpan span;
    std::string text;
  };

  void apply(std::vector<Splice> splices);
  [[nodiscard]] std::string text_at(TextSpan span) const;
  [[nodiscard]] const TomlOutline::Entry* entry_at(const TomlPath& path) const;
  [[nodiscard]] Splice insertion(const TomlPath& path, const std::string& value) const;
  [[nodiscard]] Splice insertion_into(std::size_t table, const std::string& line) const;
  [[nodiscard]] Splice new_section(const TomlPath& above, const std::string& lines) const;
  [[nodiscard]] Splice removal(const TomlOutline::Entry& entry) const;
  [[nodiscard]] Splice removal(TextSpan section) const;

  void give_items_headers();
  [[nodiscard]] std::vector<TextSpan> spans_of_item(std::size_t index) const;
  [[nodiscard]] std::string text_of_item(std::size_t index) const;

  TextFile file_;
  std::string list_;
  TomlOutline outline_;
};

/// The key, in quotes where TOML needs them.
std::string toml_key(std::string_view key);

}  // namespace warpmeter
