#include "window/program_dialog.hpp"

#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

#include "style/labels.hpp"
#include "style/theme.hpp"
#include "style/widgets.hpp"
#include "text/strings.hpp"
#include "workflow/program.hpp"

namespace warpmeter::gui {

ProgramDialog::ProgramDialog(const ProgramSpec& program, const std::string& place, QWidget* parent)
    : QDialog(parent),
      remote_(!place.empty()),
      commands_(named(new QPlainTextEdit(qs(joined(program.commands, "\n"))), "Commands")),
      folder_(named(new QLineEdit(qs(program.folder)), "Folder")),
      kernel_(named(new QLineEdit(qs(program.kernel)), "Kernel filter")),
      problem_(new Notice(Notice::Tone::error, "Program problem")) {
  setWindowTitle("Run a program");
  named(this, windowTitle());
  setMinimumWidth(600);
  commands_->setFont(code_font());
  commands_->setTabChangesFocus(true);
  commands_->setPlaceholderText("python bench.py");
  commands_->setFixedHeight(90);
  kernel_->setPlaceholderText("All. Or a regular expression for kernels and NVTX ranges: gemm|softmax");
  auto* hint = new Notice(Notice::Tone::hint, "Program hint");
  hint->say("One command a line, split into words with no shell. Each runs once" +
            (remote_ ? qs(" on " + place + ", where the program must be already") : QString()) +
            ", and its launches are measured.");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  buttons->button(QDialogButtonBox::Ok)->setText("Run");
  connect(buttons, &QDialogButtonBox::accepted, this, &ProgramDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &ProgramDialog::reject);
  auto* form = new QFormLayout(this);
  form->addRow(hint);
  form->addRow("&Commands", commands_);
  form->addRow("&Folder", folder_);
  form->addRow("&Kernels", kernel_);
  form->addRow(problem_);
  form->addRow(buttons);
}

ProgramSpec ProgramDialog::typed() const {
  ProgramSpec program{.folder = folder_->text().trimmed().toStdString(),
                      .kernel = kernel_->text().trimmed().toStdString()};
  for (const QString& line : commands_->toPlainText().split('\n')) {
    if (!line.trimmed().isEmpty()) program.commands.push_back(line.trimmed().toStdString());
  }
  workflow::experiment_for(program);
  const QFileInfo folder(qs(program.folder));
  if (program.folder.empty() || (!remote_ && !folder.isDir()))
    throw InputError("There is no such folder. Type the one in which the program runs.");
  if (!remote_) program.folder = folder.absoluteFilePath().toStdString();
  return program;
}

void ProgramDialog::accept() {
  try {
    const ProgramSpec program = typed();
    QDialog::accept();
    emit chosen(program);
  } catch (const InputError& error) {
    problem_->say(error.what());
    resize(width(), heightForWidth(width()));
  }
}

}  // namespace warpmeter::gui
