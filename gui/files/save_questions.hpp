#pragma once

#include <QString>
#include <functional>

#include "workflow/draft_files.hpp"

class QWidget;

namespace warpmeter::gui {

/// The path of a .toml; empty if the user cancels. It leaves the question of replacing files to `write_with_consent`.
QString ask_where_to_save(QWidget* window, const QString& title, const QString& proposal);

/// Calls `writer`, and again if it needs consent and the user gives it. An InputError is shown under the headline
/// `failure`. Returns whether it wrote.
bool write_with_consent(QWidget* window, const QString& failure,
                        const std::function<void(workflow::Overwrite)>& writer);

}  // namespace warpmeter::gui
