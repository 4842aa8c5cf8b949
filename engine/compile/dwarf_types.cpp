#include "compile/dwarf_types.hpp"

#include <dwarf.h>

#include <optional>

#include "compile/names.hpp"

namespace warpmeter::compile {
namespace {

/// Bounds every walk through types, which also ends the loops of a damaged file.
constexpr int deepest = 64;

/// The type of a variable, member, pointer or array, without typedefs and qualifiers. Nothing for void.
std::optional<Dwarf_Die> type_of(Dwarf_Die die) {
  for (int depth = 0; depth < deepest; ++depth) {
    Dwarf_Attribute attribute{};
    if (dwarf_formref_die(dwarf_attr_integrate(&die, DW_AT_type, &attribute), &die) == nullptr) return std::nullopt;
    const int tag = dwarf_tag(&die);
    if (tag != DW_TAG_typedef && tag != DW_TAG_const_type && tag != DW_TAG_volatile_type && tag != DW_TAG_restrict_type)
      return die;
  }
  return std::nullopt;
}

bool is_pointer(Dwarf_Die& type) {
  return dwarf_tag(&type) == DW_TAG_pointer_type || dwarf_tag(&type) == DW_TAG_reference_type;
}

Scalar integer_of(std::uint64_t bytes, bool with_sign) {
  switch (bytes) {
    case 1: return with_sign ? Scalar::i8 : Scalar::u8;
    case 2: return with_sign ? Scalar::i16 : Scalar::u16;
    case 4: return with_sign ? Scalar::i32 : Scalar::u32;
    default: return with_sign ? Scalar::i64 : Scalar::u64;
  }
}

/// The DWARF omits an enum's underlying type, so its values must tell whether it has a sign.
Scalar integer_of_enum(Dwarf_Die& type, std::uint64_t bytes) {
  const Scalar with_sign = integer_of(bytes, true);
  for (Dwarf_Die& enumerator : children_of(type)) {
    const auto value = static_cast<std::int64_t>(number_of(enumerator, DW_AT_const_value));
    if (static_cast<Number>(value) > highest(with_sign)) return integer_of(bytes, false);
  }
  return with_sign;
}

std::optional<Scalar> scalar_of(Dwarf_Die& type) {
  const std::string name = text_of(type, DW_AT_name);
  if (name == "__half") return Scalar::f16;
  if (name == "__nv_bfloat16") return Scalar::bf16;
  if (name == "__nv_fp8_e4m3") return Scalar::e4m3;
  if (name == "__nv_fp8_e5m2") return Scalar::e5m2;
  const std::uint64_t bytes = number_of(type, DW_AT_byte_size);
  if (dwarf_tag(&type) == DW_TAG_enumeration_type) return integer_of_enum(type, bytes);
  if (dwarf_tag(&type) != DW_TAG_base_type) return std::nullopt;
  switch (number_of(type, DW_AT_encoding)) {
    case DW_ATE_boolean: return Scalar::boolean;
    case DW_ATE_float: return bytes == 4 ? Scalar::f32 : Scalar::f64;
    case DW_ATE_signed:
    case DW_ATE_signed_char: return integer_of(bytes, true);
    default: return integer_of(bytes, false);
  }
}

struct Elements {
  std::optional<Dwarf_Die> type;
  std::uint64_t count = 1;
};

/// An array of any rank as a row of its innermost elements; any other type as one of itself.
Elements elements_of(std::optional<Dwarf_Die> type) {
  std::uint64_t count = 1;
  for (int rank = 0; rank < deepest && type && dwarf_tag(&*type) == DW_TAG_array_type; ++rank, type = type_of(*type)) {
    for (Dwarf_Die& range : children_of(*type)) {
      count *= dwarf_hasattr(&range, DW_AT_upper_bound) != 0 ? number_of(range, DW_AT_upper_bound) + 1
                                                             : number_of(range, DW_AT_count);
    }
  }
  return {type, count};
}

std::uint64_t size_in_bytes(const std::optional<Dwarf_Die>& type) {
  auto [element, count] = elements_of(type);
  if (!element) return count;
  return count * (is_pointer(*element) ? 8 : number_of(*element, DW_AT_byte_size));
}

std::string name_in_source(const std::optional<Dwarf_Die>& type, int depth = 0) {
  auto [element, count] = elements_of(type);
  if (!element || depth == deepest) return "void";
  const std::string name = is_pointer(*element) ? name_in_source(type_of(*element), depth + 1) + "*"
                                                : demangled(text_of(*element, DW_AT_name));
  return count == 1 ? name : name + "[" + std::to_string(count) + "]";
}

std::uint64_t member_offset(Dwarf_Die& member) {
  Dwarf_Attribute attribute{};
  Dwarf_Op* steps = nullptr;
  std::size_t count = 0;
  const bool found = dwarf_attr(&member, DW_AT_data_member_location, &attribute) != nullptr &&
                     dwarf_getlocation(&attribute, &steps, &count) == 0;
  return found && count > 0 ? steps->number : 0;
}

class Flattener {
 public:
  /// Pointers are followed from a parameter, and only noted inside what it points to.
  static Parameter flatten(const std::optional<Dwarf_Die>& type, bool follow_pointers) {
    Flattener flattener(follow_pointers);
    flattener.value_.type = {.name = name_in_source(type), .size = size_in_bytes(type)};
    flattener.add(type, "", 0);
    if (!flattener.too_intricate_) return std::move(flattener.value_);
    // Nested arrays of structs multiply. Like one long array of them, such a type is taken as bytes.
    Layout& layout = flattener.value_.type;
    layout.fields = {{.count = layout.size}};
    return {.type = std::move(layout)};
  }

 private:
  explicit Flattener(bool follow_pointers) : follow_pointers_(follow_pointers) {}

  /// Void has no size, nor has a struct whose members no kernel touches. Their buffers are counted in bytes.
  static Layout pointee_of(Dwarf_Die& pointer) {
    Layout pointee = flatten(type_of(pointer), false).type;
    if (pointee.size > 0) return pointee;
    return {.name = pointee.name, .size = 1, .fields = {Field{}}};
  }

  void add(const std::optional<Dwarf_Die>& type, const std::string& path, std::uint64_t offset) {
    constexpr std::uint64_t most_elements = 256;
    constexpr std::size_t most_members = 65536;
    too_intricate_ = too_intricate_ || ++members_ > most_members || depth_ > deepest;
    if (too_intricate_) return;
    auto [element, count] = elements_of(type);
    if (const auto scalar = element ? scalar_of(*element) : Scalar::u8) {
      value_.type.fields.push_back({path, offset, *scalar, count});
    } else if (count > most_elements || !element) {
      value_.type.fields.push_back({path, offset, Scalar::u8, size_in_bytes(type)});
    } else {
      ++depth_;
      for (std::uint64_t i = 0; i < count && !too_intricate_; ++i) {
        members_ += i > 0 ? 1 : 0;
        add_compound(*element, count == 1 ? path : path + "." + std::to_string(i),
                     offset + (i * size_in_bytes(element)));
      }
      --depth_;
    }
  }

  void add_compound(Dwarf_Die& type, const std::string& path, std::uint64_t offset) {
    if (is_pointer(type)) {
      value_.type.holds_pointers = true;
      if (follow_pointers_) value_.pointers.push_back({path, offset, pointee_of(type)});
      return;
    }
    for (Dwarf_Die& member : children_of(type)) {
      const bool base = dwarf_tag(&member) == DW_TAG_inheritance;
      if ((!base && dwarf_tag(&member) != DW_TAG_member) || dwarf_hasattr(&member, DW_AT_declaration) != 0) continue;
      const std::string name = text_of(member, DW_AT_name);
      add(type_of(member), name.empty() || name.starts_with("__b_") ? path : path + "." + name,
          offset + member_offset(member));
      if (dwarf_tag(&type) == DW_TAG_union_type) break;
    }
  }

  bool follow_pointers_;
  Parameter value_;
  std::size_t members_ = 0;
  int depth_ = 0;
  bool too_intricate_ = false;
};

}  // namespace

std::vector<Dwarf_Die> children_of(Dwarf_Die& die) {
  std::vector<Dwarf_Die> children;
  Dwarf_Die child{};
  for (int status = dwarf_child(&die, &child); status == 0; status = dwarf_siblingof(&child, &child))
    children.push_back(child);
  return children;
}

std::string text_of(Dwarf_Die& die, unsigned attribute) {
  Dwarf_Attribute found{};
  const char* text = dwarf_formstring(dwarf_attr_integrate(&die, attribute, &found));
  return text == nullptr ? "" : text;
}

std::uint64_t number_of(Dwarf_Die& die, unsigned attribute) {
  Dwarf_Attribute found{};
  Dwarf_Word value = 0;
  return dwarf_formudata(dwarf_attr_integrate(&die, attribute, &found), &value) == 0 ? value : 0;
}

Parameter describe_value(Dwarf_Die& parameter) { return Flattener::flatten(type_of(parameter), true); }

Symbol describe_array(Dwarf_Die& variable) {
  const auto [element, count] = elements_of(type_of(variable));
  return {.element = Flattener::flatten(element, false).type, .count = count};
}

}  // namespace warpmeter::compile
