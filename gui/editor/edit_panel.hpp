#pragma once

#include <QSplitter>
#include <memory>

#include "model/result.hpp"
#include "sheets/waterfall.hpp"

namespace warpmeter::gui {

class Draft;
class Drawer;
class EditorTabs;
class FormModel;
class FormsPane;

/// The editors of the draft's files, above the forms for its experiment. The draft must outlive its use.
class EditPanel : public QSplitter {
  Q_OBJECT

 public:
  explicit EditPanel(Draft& draft, QWidget* parent = nullptr);

  [[nodiscard]] EditorTabs& editors() const { return *editors_; }
  [[nodiscard]] Drawer& forms() const;

  /// Marks the run's errors and warnings, and learns its kernels. Null clears them, as opening another draft does.
  void show_result(std::shared_ptr<const Result> result);
  /// For a run that ended with a message and no result. Marks the lines that the message names.
  void show_error(const QString& message);
  /// Under their lines, which are those of `measured`.
  void show_costs(std::span<const sheets::LineCost> costs, const std::shared_ptr<const Result>& measured);
  /// The line is one of the last result's sources, or of the draft's if there is no result.
  void go_to(SourceLine place);

 private:
  Draft* draft_;
  std::shared_ptr<const Result> result_;
  FormModel* model_;
  EditorTabs* editors_;
  FormsPane* forms_;
};

}  // namespace warpmeter::gui
