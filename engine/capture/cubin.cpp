#include "capture/cubin.hpp"

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <span>

namespace warpmeter::capture {
namespace {

std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  return offset <= bytes.size() ? bytes.substr(offset, size) : std::string_view();
}

/// Tables in a cubin need not be aligned. Each entry starts with a T.
template <class T>
std::vector<T> table_in(std::string_view bytes, std::size_t stride = sizeof(T)) {
  std::vector<T> entries(bytes.size() / stride);
  for (std::size_t i = 0; i < entries.size(); ++i) std::memcpy(&entries[i], &bytes[i * stride], sizeof(T));
  return entries;
}

class Elf {
 public:
  explicit Elf(std::string_view bytes) : bytes_(bytes) {
    if (bytes.size() < sizeof(Elf64_Ehdr) || !bytes.starts_with(ELFMAG)) return;
    const Elf64_Ehdr header = table_in<Elf64_Ehdr>(bytes.substr(0, sizeof(Elf64_Ehdr))).front();
    sections_ = table_in<Elf64_Shdr>(slice(bytes, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr)));
    section_names_ = contents(header.e_shstrndx);
    const auto table = std::ranges::find(sections_, Elf64_Word{SHT_SYMTAB}, &Elf64_Shdr::sh_type);
    if (table == sections_.end()) return;
    symbols_ = table_in<Elf64_Sym>(slice(bytes, table->sh_offset, table->sh_size));
    symbol_names_ = contents(table->sh_link);
  }

  [[nodiscard]] std::span<const Elf64_Sym> symbols() const { return symbols_; }
  [[nodiscard]] std::string_view name(const Elf64_Sym& symbol) const { return text(symbol_names_, symbol.st_name); }

  [[nodiscard]] std::string_view section_name(std::size_t index) const {
    return index < sections_.size() ? text(section_names_, sections_[index].sh_name) : "";
  }

  [[nodiscard]] std::string_view contents(std::size_t index) const {
    if (index >= sections_.size() || sections_[index].sh_type == SHT_NOBITS) return {};
    return slice(bytes_, sections_[index].sh_offset, sections_[index].sh_size);
  }

  [[nodiscard]] std::vector<Elf64_Rel> relocations_of(std::size_t index) const {
    std::vector<Elf64_Rel> all;
    for (const Elf64_Shdr& each : sections_) {
      if (each.sh_info != index || (each.sh_type != SHT_REL && each.sh_type != SHT_RELA)) continue;
      std::ranges::copy(table_in<Elf64_Rel>(slice(bytes_, each.sh_offset, each.sh_size),
                                            each.sh_type == SHT_REL ? sizeof(Elf64_Rel) : sizeof(Elf64_Rela)),
                        std::back_inserter(all));
    }
    return all;
  }

  [[nodiscard]] std::vector<std::uint32_t> function_named(std::string_view wanted) const {
    for (std::uint32_t i = 0; i < symbols_.size(); ++i) {
      if (is_function(symbols_[i]) && name(symbols_[i]) == wanted) return {i};
    }
    return {};
  }

  static bool is_function(const Elf64_Sym& symbol) {
    return ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF;
  }

 private:
  static std::string_view text(std::string_view table, std::uint32_t offset) {
    const std::string_view rest = slice(table, offset, table.size());
    return rest.substr(0, rest.find('\0'));
  }

  std::string_view bytes_;
  std::vector<Elf64_Shdr> sections_;
  std::vector<Elf64_Sym> symbols_;
  std::string_view section_names_;
  std::string_view symbol_names_;
};

}  // namespace

bool has_kernel(std::string_view cubin, std::string_view symbol) { return !Elf(cubin).function_named(symbol).empty(); }

std::vector<CubinVariable> variables_in(std::string_view cubin) {
  const Elf elf(cubin);
  std::vector<CubinVariable> variables;
  for (const Elf64_Sym& symbol : elf.symbols()) {
    const std::string_view section = elf.section_name(symbol.st_shndx);
    const std::string_view name = elf.name(symbol);
    // The compiler's own are string literals, and tag objects of one byte.
    const bool literal = name.starts_with('$') || name.starts_with("__unnamed") ||
                         (symbol.st_size == 1 && name.find("_INTERNAL_") != std::string_view::npos);
    if (symbol.st_size == 0 || literal || (!section.starts_with(".nv.global") && section != ".nv.constant3")) continue;
    const auto is_inside = [&](const Elf64_Rel& each) { return each.r_offset - symbol.st_value < symbol.st_size; };
    if (std::ranges::none_of(elf.relocations_of(symbol.st_shndx), is_inside))
      variables.push_back(
          {std::string(name), symbol.st_size, slice(elf.contents(symbol.st_shndx), symbol.st_value, symbol.st_size)});
  }
  return variables;
}

std::vector<std::uint32_t> functions_reached(std::string_view cubin, std::string_view kernel) {
  const Elf elf(cubin);
  std::vector<std::uint32_t> reached = elf.function_named(kernel);
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const std::uint16_t section = elf.symbols()[reached[i]].st_shndx;
    for (const Elf64_Rel& relocation : elf.relocations_of(section)) {
      const auto target = static_cast<std::uint32_t>(ELF64_R_SYM(relocation.r_info));
      if (target < elf.symbols().size() && Elf::is_function(elf.symbols()[target]) &&
          elf.symbols()[target].st_shndx != section && std::ranges::count(reached, target) == 0)
        reached.push_back(target);
    }
  }
  return reached;
}

}  // namespace warpmeter::capture
