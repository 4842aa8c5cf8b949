#include "compile/line_files.hpp"

#include <elfutils/libdw.h>
#include <libelf.h>

#include <filesystem>
#include <memory>

namespace warpmeter::compile {

std::set<std::string> line_files(std::string cubin) {
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_memory(cubin.data(), cubin.size()), elf_end);
  const std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf(
      elf ? dwarf_begin_elf(elf.get(), DWARF_C_READ, nullptr) : nullptr, dwarf_end);
  std::set<std::string> paths;
  Dwarf_CU* unit = nullptr;
  Dwarf_Files* files = nullptr;
  std::size_t count = 0;
  for (Dwarf_Off at = 0;
       dwarf && dwarf_next_lines(dwarf.get(), at, &at, &unit, &files, &count, nullptr, nullptr) == 0;) {
    for (std::size_t i = 0; i < count; ++i) {
      const char* path = dwarf_filesrc(files, i, nullptr, nullptr);
      if (path != nullptr && *path == '/') paths.insert(std::filesystem::path(path).lexically_normal().string());
    }
  }
  return paths;
}

}  // namespace warpmeter::compile
