#include "remote/remote_form.hpp"

#include <QFormLayout>
#include <QLineEdit>
#include <array>

#include "os/errors.hpp"
#include "style/choice_box.hpp"
#include "style/theme.hpp"

namespace warpmeter::gui {
namespace {

using client::Remote;

struct FieldKind {
  const char* caption;
  std::string Remote::* value;
  std::array<const char*, 3> hints;  ///< By RemoteKind. Null where that kind lacks the field.
};

constexpr const char* optional = "optional";
constexpr const char* on_path = "warpmeter-worker, if it is on PATH there";
constexpr const char* ssh_example = "optional, such as -p 2222 -J gateway";

constexpr std::array field_kinds{
    FieldKind{"Name", &Remote::name, {optional, optional, optional}},
    FieldKind{"Host",
              &Remote::host,
              {"user@host, or a name from ~/.ssh/config", "the login node; empty if srun is on this machine"}},
    FieldKind{"SSH options", &Remote::ssh_options, {ssh_example, ssh_example}},
    FieldKind{"Partition", &Remote::partition, {nullptr, "the cluster's default"}},
    FieldKind{"Account", &Remote::account, {nullptr, "your default"}},
    FieldKind{"GPUs", &Remote::gres, {nullptr, "as --gres takes it: gpu:1, gpu:a100:1"}},
    FieldKind{"Time limit", &Remote::time, {nullptr, "minutes, or hours:minutes:seconds"}},
    FieldKind{"srun options", &Remote::srun_options, {nullptr, "optional, such as --mem=16G --qos=short"}},
    FieldKind{"Command", &Remote::command, {nullptr, nullptr, "such as docker exec -i cuda-box"}},
    FieldKind{"Worker", &Remote::worker, {on_path, on_path, on_path}},
};

std::string flags_for(const Remote& remote) {
  Words flags{"--via", command_line(prefix_of(remote))};
  if (!remote.worker.empty()) flags.insert(flags.end(), {"--worker", remote.worker});
  return command_line(flags);
}

}  // namespace

RemoteForm::RemoteForm(std::function<void(const Remote&)> edited)
    : edited_(std::move(edited)),
      rows_(new QFormLayout(this)),
      kind_(choice_box("Reached by", 10)),
      command_(named(plain_label(), "Remote command")) {
  rows_->setContentsMargins(0, 0, 0, 0);
  kind_->addItems({"SSH", "Slurm", "A command"});
  connect(kind_, &QComboBox::activated, this, &RemoteForm::take_edit);
  rows_->addRow(kind_->accessibleName(), kind_);
  for (const FieldKind& field : field_kinds) {
    QLineEdit* edit = fields_.emplace_back(named(new QLineEdit, field.caption));
    connect(edit, &QLineEdit::textEdited, this, &RemoteForm::take_edit);
    rows_->addRow(field.caption, edit);
  }
  command_->setWordWrap(true);
  command_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  command_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  rows_->addRow(command_);
  refresh();
}

void RemoteForm::show_remote(const Remote& remote) {
  remote_ = remote;
  kind_->setCurrentIndex(static_cast<int>(remote.kind));
  for (std::size_t i = 0; i < fields_.size(); ++i) fields_[i]->setText(qs(remote.*field_kinds.at(i).value));
  refresh();
}

void RemoteForm::take_edit() {
  remote_.kind = static_cast<client::RemoteKind>(kind_->currentIndex());
  for (std::size_t i = 0; i < fields_.size(); ++i) remote_.*field_kinds.at(i).value = fields_[i]->text().toStdString();
  refresh();
  edited_(remote_);
}

void RemoteForm::refresh() {
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    const char* hint = field_kinds.at(i).hints.at(static_cast<std::size_t>(remote_.kind));
    rows_->setRowVisible(fields_[i], hint != nullptr);
    fields_[i]->setPlaceholderText(hint);
  }
  QPalette colours;
  colours.setColor(QPalette::WindowText, current_theme().muted);
  try {
    client::route_to(remote_);
    command_->setText(qs("For warpmeter-cli: " + flags_for(remote_)));
  } catch (const InputError& error) {
    command_->setText(error.what());
    colours.setColor(QPalette::WindowText, current_theme().warning);
  }
  command_->setPalette(colours);
}

}  // namespace warpmeter::gui
