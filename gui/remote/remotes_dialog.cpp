#include "remote/remotes_dialog.hpp"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QListWidget>
#include <QPushButton>

#include "os/errors.hpp"
#include "remote/remote_form.hpp"
#include "remote/remote_trial.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {

RemotesDialog::RemotesDialog(const SavedRemotes& saved, std::function<void(const SavedRemotes&)> done, QWidget* parent)
    : QDialog(parent),
      done_(std::move(done)),
      list_(named(new QListWidget, "Machines")),
      form_(new RemoteForm([this](const client::Remote& remote) { take_edit(remote); })),
      trial_(new RemoteTrial) {
  setWindowTitle("Other machines");
  named(this, windowTitle());
  resize(820, 580);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  named(buttons->button(QDialogButtonBox::Ok), "Save and use")->setText("Save and use");
  connect(buttons, &QDialogButtonBox::accepted, this, &RemotesDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &RemotesDialog::reject);
  auto* column = new QVBoxLayout;
  column->addWidget(form_);
  column->addWidget(trial_, 1);
  column->addWidget(buttons);
  auto* row = new QHBoxLayout(this);
  row->setSpacing(12);
  row->addLayout(make_list());
  row->addLayout(column, 1);
  for (const client::Remote& remote : saved.all) add(remote);
  if (saved.all.empty()) add({});
  list_->setCurrentRow(std::max(0, saved.chosen));
}

QLayout* RemotesDialog::make_list() {
  list_->setFixedWidth(190);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  connect(list_, &QListWidget::currentRowChanged, this, &RemotesDialog::show_current);
  auto* adding = named(new QPushButton("&Add"), "Add");
  auto* removing = named(new QPushButton("&Remove"), "Remove");
  connect(adding, &QPushButton::clicked, this, [this] { add({}); });
  connect(removing, &QPushButton::clicked, this, &RemotesDialog::remove_current);
  auto* row = new QHBoxLayout;
  for (QPushButton* button : {adding, removing}) {
    button->setAutoDefault(false);
    row->addWidget(button);
  }
  auto* column = new QVBoxLayout;
  column->addWidget(list_);
  column->addLayout(row);
  return column;
}

void RemotesDialog::add(const client::Remote& remote) {
  remotes_.push_back(remote);
  list_->addItem(qs(remote.title()));
  list_->setCurrentRow(list_->count() - 1);
}

void RemotesDialog::remove_current() {
  const int row = list_->currentRow();
  if (row < 0) return;
  list_->setCurrentRow(-1);
  remotes_.erase(remotes_.begin() + row);
  delete list_->takeItem(row);
  list_->setCurrentRow(std::min(row, list_->count() - 1));
}

void RemotesDialog::show_current() {
  const int row = list_->currentRow();
  const client::Remote remote = row < 0 ? client::Remote{} : remotes_.begin()[row];
  form_->show_remote(remote);
  trial_->set_remote(remote);
  form_->setEnabled(row >= 0);
  trial_->setEnabled(row >= 0);
}

void RemotesDialog::take_edit(const client::Remote& remote) {
  remotes_.begin()[list_->currentRow()] = remote;
  list_->currentItem()->setText(qs(remote.title()));
  trial_->set_remote(remote);
}

void RemotesDialog::accept() {
  for (int row = 0; row < list_->count(); ++row) {
    try {
      client::route_to(remotes_.begin()[row]);
    } catch (const InputError&) {
      // The form says what is wrong with it.
      list_->setCurrentRow(row);
      return;
    }
  }
  QDialog::accept();
  done_({remotes_, list_->currentRow()});
}

}  // namespace warpmeter::gui
