#pragma once

#include <QStringList>
#include <memory>

#include "code/other_architectures.hpp"
#include "sheets/pictures.hpp"
#include "view/result_view.hpp"

class QLabel;
class QStackedLayout;

namespace warpmeter::gui {

class CodeFooter;
class CodePane;
class ListingArea;
class ListingPair;
class SourcePane;

/// The source beside the SASS or PTX of two variants, linked by line.
class CodeView : public ResultView {
  Q_OBJECT

 public:
  explicit CodeView(QWidget* parent = nullptr);

  /// Those that the toolkit can compile for, such as "sm_90".
  void set_architectures(const QStringList& architectures);
  /// The answers to architecture_wanted(). They are kept until the state's experiment changes.
  void show_compiled(const QString& arch, std::shared_ptr<const Result> result);
  void show_compile_error(const QString& arch, const QString& message);

  /// Whether stalls can be sampled now.
  void set_can_measure(bool can);

  /// Puts two variants of the state's group side by side, as a finding's evidence.
  void show_variants(const std::string& left, const std::string& right, std::optional<std::size_t> left_launch = {});
  /// Links a line and scrolls every pane to it, now or when the view is next seen.
  void show_line(SourceLine line);
  [[nodiscard]] SourceLine linked_line() const { return linked_line_; }

 signals:
  void architecture_wanted(const QString& arch);
  void stalls_wanted();
  void picture_wanted(const warpmeter::sheets::PictureChoice& choice);
  void edit_wanted(warpmeter::SourceLine line);

 protected:
  void refresh() override;

 private:
  void lay_out();
  void connect_pane(CodePane* pane);
  /// Refreshes now if the view can be seen, and otherwise when it can.
  void refresh_soon() { set_state(state()); }
  void follow_experiment();
  void present(const explain::Comparison& comparison);
  void link(SourceLine line, const ListingArea* origin);
  void show_note();

  SourcePane* source_;
  CodePane* left_;
  CodePane* right_;
  ListingPair* pair_;
  CodeFooter* footer_;
  QLabel* message_;
  QStackedLayout* pages_ = nullptr;
  OtherArchitectures others_;
  std::string experiment_path_;
  std::optional<std::string> linked_group_;  ///< The group for which a first line has been linked.
  std::optional<SourceLine> wanted_line_;
  SourceLine linked_line_;
};

}  // namespace warpmeter::gui
