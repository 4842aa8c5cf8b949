#pragma once

#include <toml++/toml.h>

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/experiment.hpp"

/// Typed access to parsed TOML. Every complaint is an InputError that names the file and the line.
namespace warpmeter::toml_reader {

toml::table parse(std::string_view text, const std::string& file);

[[noreturn]] void fail(const toml::node& where, std::string_view message);

/// The table's entries in the order in which the file has them.
std::vector<std::pair<std::string, const toml::node*>> entries(const toml::table& table);

void allow_only(const toml::table& table, std::initializer_list<std::string_view> keys);

const toml::table* table_at(const toml::table& parent, std::string_view key);
std::string text_at(const toml::table& parent, std::string_view key);
std::vector<std::string> texts_at(const toml::table& parent, std::string_view key);
bool flag_at(const toml::table& parent, std::string_view key);
std::optional<Expression> expression_at(const toml::table& parent, std::string_view key);

Expression expression(const toml::node& node, std::string_view key);
/// One expression, or a list that is not empty.
std::vector<Expression> expressions(const toml::node& node, std::string_view key);

/// Throws InputError for a text on which toml++ would overflow the stack or take minutes.
void check_toml_limits(std::string_view text, const std::string& file);

}  // namespace warpmeter::toml_reader
