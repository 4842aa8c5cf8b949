#pragma once

#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "model/capture.hpp"

/// The two files through which the worker and the library in the user's program speak.
namespace warpmeter::capture {

/// The environment variable that names the file of orders.
constexpr const char* orders_variable = "WARPMETER_CAPTURE_ORDERS";

/// Eight bytes of an argument: a pointer, or an integer that might hide one.
struct WordOrder {
  std::string name;
  std::size_t argument = 0;
  std::uint64_t offset = 0;
  bool pointer = false;
  bool search = false;  ///< Whether what it points to is of a type that might hide addresses.
};

struct VariableOrder {
  std::string name;
  std::string symbol;
  bool search = false;
};

struct KernelOrder {
  std::vector<std::uint64_t> argument_sizes;
  std::vector<WordOrder> words;
  std::vector<VariableOrder> variables;
  std::string refusal;  ///< Where its code alone rules out a replay.
};

struct Orders {
  std::string cupti;
  std::string store;
  std::string ledger;
  std::map<std::string, KernelOrder> kernels;  ///< The user's own, by demangled name.
};

std::string encode(const Orders& orders);
Orders decode_orders(const std::string& text);

/// Writes a line for each fact at once, so that a program that crashes or is killed loses nothing.
class Ledger {
 public:
  explicit Ledger(const std::filesystem::path& path) : file_(path, std::ios::app) {}

  /// A second entry for one launch replaces the first.
  void add(const CapturedLaunch& launch);
  void count(const std::string& kernel, std::uint64_t launches);
  void loop(std::uint64_t sequence);
  void note(const std::string& text);

 private:
  void write(const std::string& line) { file_ << line << '\n' << std::flush; }

  std::ofstream file_;
};

/// Empty where there is no such file.
Capture read_ledger(const std::filesystem::path& path);

}  // namespace warpmeter::capture
