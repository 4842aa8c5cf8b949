#pragma once

#include <cmath>
#include <nlohmann/json.hpp>

#include "model/result.hpp"

/// The JSON form of the model, which the result file and the worker's protocol share. The injected library uses
/// only what is defined here, since json.cpp needs toml++.

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(nullptr); }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional<T>(in.get<T>());
  }
};

template <>
struct nlohmann::adl_serializer<warpmeter::CodePtr> {
  static void to_json(json& out, const warpmeter::CodePtr& code);
  static void from_json(const json& in, warpmeter::CodePtr& code);
};

template <warpmeter::NamedEnum E>
struct nlohmann::adl_serializer<E> {
  static void to_json(json& out, E value) { out = warpmeter::name_of(value); }
  static void from_json(const json& in, E& value) {
    const auto found = warpmeter::enum_named<E>(in.get<std::string>());
    if (!found) throw std::invalid_argument("unknown value " + in.dump());
    value = *found;
  }
};

template <warpmeter::NamedEnum E, class T>
struct nlohmann::adl_serializer<std::map<E, T>> {
  static void to_json(json& out, const std::map<E, T>& map) {
    out = json::object();
    for (const auto& [key, value] : map) out[std::string(warpmeter::name_of(key))] = value;
  }
  static void from_json(const json& in, std::map<E, T>& map) {
    for (const auto& item : in.items()) map[json(item.key()).get<E>()] = item.value().template get<T>();
  }
};

namespace warpmeter {

using Json = nlohmann::json;

/// Throws unless every number in `json` is whole and within these bounds. nlohmann would cast it, whatever it is.
inline void check_whole_numbers(const Json& json, std::int64_t least, std::uint64_t most) {
  if (json.is_structured()) {
    for (const Json& item : json) check_whole_numbers(item, least, most);
  }
  if (!json.is_number()) return;
  const auto value = json.get<Number>();
  if (value < static_cast<Number>(least) || value > static_cast<Number>(most) ||
      (json.is_number_float() && value != std::floor(value)))
    throw std::invalid_argument(json.dump() + " is not a whole number that fits its field");
}

/// Does that where T is an integer, or a container of them.
template <class T>
void check_fits(const Json& json) {
  if constexpr (std::is_integral_v<T>) {
    check_whole_numbers(json, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
  } else if constexpr (requires { typename T::mapped_type; }) {
    check_fits<typename T::mapped_type>(json);
  } else if constexpr (requires { typename T::value_type; } && !std::is_same_v<T, std::string>) {
    check_fits<typename T::value_type>(json);
  }
}

/// Leaves `value` at its default where the key is absent, so that files from before a field was added still open.
template <class T>
void read_if_present(const Json& object, const char* key, T& value) {
  if (!object.is_object()) throw std::invalid_argument(std::string("expected an object with ") + key);
  const auto found = object.find(key);
  if (found == object.end()) return;
  check_fits<T>(*found);
  found->get_to(value);
}

/// Compact, with bytes that are not UTF-8 replaced: compilers echo whatever they were given.
inline std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

#define WARPMETER_JSON_DECLARE(Type)          \
  void to_json(Json& out, const Type& value); \
  void from_json(const Json& in, Type& value) /* NOLINT(bugprone-macro-parentheses) */

#define WARPMETER_JSON_WRITE(member) out[#member] = value.member;
#define WARPMETER_JSON_READ(member) read_if_present(in, #member, value.member);
#define WARPMETER_JSON_DEFINE(Type, ...)                                                                \
  void to_json(Json& out, const Type& value) { NLOHMANN_JSON_PASTE(WARPMETER_JSON_WRITE, __VA_ARGS__) } \
  void from_json(const Json& in, Type& value) { /* NOLINT(bugprone-macro-parentheses) */                \
    NLOHMANN_JSON_PASTE(WARPMETER_JSON_READ, __VA_ARGS__)                                               \
  }

WARPMETER_JSON_DECLARE(Bundle);
WARPMETER_JSON_DECLARE(Configuration);
WARPMETER_JSON_DECLARE(RunOptions);
WARPMETER_JSON_DECLARE(Tuning);
WARPMETER_JSON_DECLARE(Device);
WARPMETER_JSON_DECLARE(Instruction);
WARPMETER_JSON_DECLARE(Code);
WARPMETER_JSON_DECLARE(Timing);
WARPMETER_JSON_DECLARE(DeviceCopy);
WARPMETER_JSON_DECLARE(Output);
WARPMETER_JSON_DECLARE(CheckFacts);
WARPMETER_JSON_DECLARE(OutputDifference);
WARPMETER_JSON_DECLARE(Executed);
WARPMETER_JSON_DECLARE(StallSamples);
WARPMETER_JSON_DECLARE(InProgram);
WARPMETER_JSON_DECLARE(CutStudy);
WARPMETER_JSON_DECLARE(Calibration);
WARPMETER_JSON_DECLARE(Trace);
WARPMETER_JSON_DECLARE(Point);
WARPMETER_JSON_DECLARE(Variant);
WARPMETER_JSON_DECLARE(Method);
WARPMETER_JSON_DECLARE(Result);

}  // namespace warpmeter
