#pragma once

#include <string>
#include <vector>

#include "code/code_text.hpp"
#include "style/theme.hpp"

namespace warpmeter::gui {

/// A source file as lines, each coloured only when it is asked for.
class SourceText {
 public:
  enum class Syntax : std::uint8_t { cuda, python };

  SourceText() = default;
  explicit SourceText(std::string text, Syntax syntax = Syntax::cuda);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] int line_count() const { return static_cast<int>(lines_.size()); }
  [[nodiscard]] int longest_line() const { return longest_; }
  /// From 0, as it was written.
  [[nodiscard]] QString line(int index) const;
  /// With spaces for tabs.
  [[nodiscard]] CodeText coloured(int index, const Theme& theme = current_theme()) const;

 private:
  /// In bytes of the text.
  struct Span {
    std::size_t start = 0;
    std::size_t size = 0;
    QColor Theme::* colour = nullptr;
  };

  void ink_cuda();
  void ink_python();

  std::string text_;
  std::vector<Span> lines_;
  std::vector<Span> inks_;  ///< In order. One may cover several lines.
  int longest_ = 0;
};

}  // namespace warpmeter::gui
