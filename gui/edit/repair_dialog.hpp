#pragma once

#include <QDialog>
#include <span>

#include "model/source_repair.hpp"

namespace warpmeter::gui {

struct FileRepair {
  TextFile source;
  Repair repair;
};

/// Lists each changed line before and after, and asks whether to apply them. It deletes itself when closed.
QDialog* new_repair_dialog(std::span<const FileRepair> repairs, QWidget* parent);

}  // namespace warpmeter::gui
