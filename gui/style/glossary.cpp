#include "style/glossary.hpp"

#include <span>
#include <stdexcept>

#include "os/embedded_file.hpp"
#include "style/widgets.hpp"

namespace warpmeter {
std::span<const os::EmbeddedFile> glossary_files();
}

namespace warpmeter::gui {

QString glossary(const QStringList& terms) {
  static const QString page = qs(glossary_files().front().content);
  QStringList entries;
  for (const QString& term : terms) {
    const QString meaning = page.section("\n**" + term + ".** ", 1).section('\n', 0, 0);
    if (meaning.isEmpty()) throw std::logic_error("The glossary has no entry for " + term.toStdString());
    entries << term + ". " + meaning;
  }
  return entries.join("\n\n");
}

}  // namespace warpmeter::gui
