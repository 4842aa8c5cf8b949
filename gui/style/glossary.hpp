#pragma once

#include <QStringList>

namespace warpmeter::gui {

/// The entries of docs/glossary.md for these terms, as plain text for a tool tip. Throws for a term that it lacks.
QString glossary(const QStringList& terms);

}  // namespace warpmeter::gui
