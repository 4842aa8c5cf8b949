#pragma once

#include <QTextBrowser>

#include "sheets/output_review.hpp"

namespace warpmeter::gui {

/// The first elements that differ, one variant's value above the other's, with the differing digits marked.
class ElementList : public QTextBrowser {
 public:
  ElementList();

  void present(const sheets::OutputLine& line, const Variant& standard);

 private:
  QString shown_;
};

}  // namespace warpmeter::gui
