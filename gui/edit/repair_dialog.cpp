#include "edit/repair_dialog.hpp"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QPlainTextEdit>
#include <QPushButton>

#include "edit/edit_colors.hpp"
#include "style/theme.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {
namespace {

/// Otherwise a line whose damage cannot be seen would look the same before and after.
QString with_spaces_shown(QString line) {
  for (QChar& c : line) {
    if (c.unicode() > 0x7F && (c.isSpace() || c.category() == QChar::Other_Format)) c = u'·';
  }
  return line;
}

void add_line(QTextCursor& cursor, const QString& text, const QColor& ink, const QColor& paper) {
  if (!cursor.atStart()) cursor.insertBlock();
  QTextBlockFormat block;
  block.setBackground(paper);
  cursor.setBlockFormat(block);
  QTextCharFormat letters;
  letters.setForeground(ink);
  cursor.insertText(text, letters);
}

QWidget* change_list(std::span<const FileRepair> repairs) {
  auto* list = named(new QPlainTextEdit, "repair_changes", QObject::tr("The changes"));
  list->setReadOnly(true);
  list->setFont(code_font());
  const Theme& theme = current_theme();
  const EditColors colors(list->palette());
  QTextCursor cursor(list->document());
  cursor.beginEditBlock();
  for (const auto& [source, repair] : repairs) {
    for (const RepairedLine& change : repair.changes) {
      const QString place = QString("%1:%2: %3").arg(qs(source.path), QString::number(change.line), qs(change.what));
      add_line(cursor, place, theme.muted, theme.background);
      add_line(cursor, "- " + with_spaces_shown(qs(change.before)), theme.text, theme.tint(colors.error, 0.14));
      add_line(cursor, "+ " + qs(change.after), theme.text, theme.tint(colors.string, 0.14));
    }
  }
  cursor.endEditBlock();
  list->moveCursor(QTextCursor::Start);
  return list;
}

}  // namespace

QDialog* new_repair_dialog(std::span<const FileRepair> repairs, QWidget* parent) {
  auto* dialog = named(new QDialog(parent), "repair_dialog", QObject::tr("Repair"));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(QObject::tr("Repair Pasted Text"));
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  QPushButton* apply = buttons->addButton(QObject::tr("Repair"), QDialogButtonBox::AcceptRole);
  named(apply, "apply_repair", QObject::tr("Apply the changes"));
  auto* column = new QVBoxLayout(dialog);
  column->addWidget(plain_label(QObject::tr(
      "These lines change in the editor, where one Undo takes them back. No file changes until you save.")));
  column->addWidget(change_list(repairs), 1);
  column->addWidget(buttons);
  apply->setDefault(true);
  apply->setFocus();
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  dialog->resize(820, 520);
  return dialog;
}

}  // namespace warpmeter::gui
