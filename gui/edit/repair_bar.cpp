#include "edit/repair_bar.hpp"

#include <QBoxLayout>
#include <QPainter>
#include <QPushButton>

#include "document/draft.hpp"
#include "edit/notice.hpp"
#include "edit/repair_dialog.hpp"
#include "style/theme.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {
namespace {

std::vector<FileRepair> repairs_of(const Draft& draft) {
  std::vector<FileRepair> repairs;
  for (const TextFile& source : draft.files().texts().sources) {
    Repair repair = repair_source(source.text);
    if (!repair.changes.empty()) repairs.push_back({source, std::move(repair)});
  }
  return repairs;
}

}  // namespace

RepairBar::RepairBar(Draft& draft) : draft_(&draft), notice_(new Notice(Notice::Tone::warning, "damage")) {
  constexpr int pause_ms = 300;
  auto* button = named(new QPushButton(tr("Repair…")), "repair", tr("Show the repair"));
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(10, 4, 6, 4);
  row->addWidget(notice_, 1);
  row->addWidget(button);
  pause_.setSingleShot(true);
  pause_.setInterval(pause_ms);
  connect(button, &QPushButton::clicked, this, &RepairBar::offer_repair);
  connect(&pause_, &QTimer::timeout, this, &RepairBar::look_for_damage);
  connect(&draft, &Draft::opened, this, &RepairBar::look_for_damage);
  connect(&draft, &Draft::edited, &pause_, qOverload<>(&QTimer::start));
  connect(&draft, &QObject::destroyed, &pause_, &QTimer::stop);
  hide();
  pause_.start();
}

void RepairBar::paintEvent(QPaintEvent* /*event*/) { QPainter(this).fillRect(rect(), current_theme().highlight); }

void RepairBar::look_for_damage() {
  const std::vector<FileRepair> repairs = repairs_of(*draft_);
  setVisible(!repairs.empty());
  if (repairs.empty()) return;
  const RepairedLine& first = repairs.front().repair.changes.front();
  notice_->say(tr("%1 looks damaged by a web page. Line %2: %3.")
                   .arg(qs(repairs.front().source.path), QString::number(first.line), qs(first.what)));
}

void RepairBar::offer_repair() {
  const std::vector<FileRepair> repairs = repairs_of(*draft_);
  if (repairs.empty()) return;
  QDialog* dialog = new_repair_dialog(repairs, this);
  connect(dialog, &QDialog::accepted, this, [this, repairs] {
    for (const auto& [source, repair] : repairs) {
      // Another program may have changed the file while the dialog was open.
      if (draft_->text(source.path) == source.text) draft_->set_text(source.path, repair.text);
    }
    look_for_damage();
  });
  dialog->open();
}

}  // namespace warpmeter::gui
