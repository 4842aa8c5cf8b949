#include "export/export_dialog.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QFileDialog>
#include <QPushButton>

#include "formats/bundle_file.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "report/html.hpp"
#include "report/json.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"
#include "style/choice_box.hpp"

namespace warpmeter::gui {
namespace {

constexpr QSize preview_size(800, 450);

/// "png" from "PNG at 2× (*.png)".
QString suffix_in(const QString& filter) { return filter.section("*.", 1).chopped(1); }

}  // namespace

ExportDialog::ExportDialog(ViewState state, std::vector<Subject> subjects, QWidget* parent,
                           std::vector<std::filesystem::path> inputs)
    : QDialog(parent),
      state_(std::move(state)),
      subjects_(std::move(subjects)),
      inputs_(std::move(inputs)),
      subject_(choice_box("Chart", 12)),
      size_(choice_box("Size", 8)),
      theme_(choice_box("Theme", 8)),
      preview_(named(new QLabel, "Preview")),
      outcome_(named(plain_label(), "Export outcome")) {
  setWindowTitle("Export");
  for (const Subject& subject : subjects_) subject_->addItem(subject.name);
  size_->addItems(captions_of<FigureSize>());
  theme_->addItems({"light", "dark"});
  theme_->setCurrentIndex(current_theme().dark ? 1 : 0);
  preview_->setFixedSize(preview_size + QSize(2, 2));
  preview_->setAlignment(Qt::AlignCenter);
  preview_->setFrameShape(QFrame::StyledPanel);
  outcome_->setWordWrap(true);
  auto* choices = new QHBoxLayout;
  for (QComboBox* box : {subject_, size_, theme_}) {
    choices->addWidget(plain_label(box->accessibleName(), true));
    choices->addWidget(box);
    choices->addSpacing(12);
    connect(box, &QComboBox::currentIndexChanged, this, &ExportDialog::show_preview);
  }
  choices->addStretch();
  auto* column = new QVBoxLayout(this);
  column->addLayout(choices);
  column->addWidget(preview_);
  column->addWidget(outcome_);
  column->addLayout(make_buttons());
  show_preview();
}

QLayout* ExportDialog::make_buttons() {
  auto* row = new QHBoxLayout;
  const auto add = [&](const QString& caption, auto action) {
    auto* button = named(new QPushButton(caption), QString(caption).remove('&'));
    connect(button, &QPushButton::clicked, this, action);
    row->addWidget(button);
  };
  add("&Save figure…", [this] { choose_and_save("PNG at 2× (*.png);;SVG (*.svg);;PDF (*.pdf)"); });
  add("&Copy figure", [this] {
    QApplication::clipboard()->setImage(figure().image());
    outcome_->setText("The figure is on the clipboard.");
  });
  add("Save &web page…", [this] { choose_and_save("Web page (*.html)"); });
  add("Save &data…", [this] { choose_and_save("Result file (*.json);;CSV (*.csv);;Markdown (*.md)"); });
  add("Copy &Markdown", [this] {
    QApplication::clipboard()->setText(qs(report::result_markdown(*state_.result, state_.point, state_.choices)));
    outcome_->setText("The Markdown table is on the clipboard.");
  });
  row->addStretch();
  add("Close", [this] { reject(); });
  return row;
}

Figure ExportDialog::figure() const {
  return {state_, subjects_.begin()[subject_->currentIndex()], static_cast<FigureSize>(size_->currentIndex()),
          theme_->currentIndex() == 0 ? light_theme() : dark_theme()};
}

void ExportDialog::show_preview() {
  QPixmap picture = QPixmap::fromImage(
      figure().image().scaled(preview_size * devicePixelRatioF(), Qt::KeepAspectRatio, Qt::SmoothTransformation));
  picture.setDevicePixelRatio(devicePixelRatioF());
  preview_->setPixmap(picture);
}

// The dialog itself adds the suffix, so that its question about overwriting is about the right file.
void ExportDialog::choose_and_save(const QString& filters) {
  auto* dialog = new QFileDialog(this, "Export", {}, filters);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix(suffix_in(filters.section(";;", 0, 0)));
  dialog->selectFile(qs(std::filesystem::path(state_.result->experiment.toml.path).stem().string()));
  connect(dialog, &QFileDialog::filterSelected, dialog,
          [dialog](const QString& filter) { dialog->setDefaultSuffix(suffix_in(filter)); });
  connect(dialog, &QFileDialog::fileSelected, this, &ExportDialog::save);
  dialog->open();
}

void ExportDialog::save(const QString& path) {
  const std::filesystem::path file = path.toStdString();
  const Result& result = *state_.result;
  try {
    check_spares_inputs(file, inputs_);
    if (path.endsWith(".json", Qt::CaseInsensitive)) {
      os::write_file(file, report::result_json(result, state_.choices));
    } else if (path.endsWith(".csv", Qt::CaseInsensitive)) {
      os::write_file(file, as_csv(report::full_table(result, state_.choices)));
    } else if (path.endsWith(".md", Qt::CaseInsensitive)) {
      os::write_file(file, report::result_markdown(result, state_.point, state_.choices));
    } else if (path.endsWith(".html", Qt::CaseInsensitive)) {
      os::write_file(file, report::result_html(result, state_.point, state_.choices));
    } else {
      figure().save(file);
    }
    outcome_->setText("Saved " + path);
  } catch (const InputError& error) {
    outcome_->setText(error.what());
  }
}

}  // namespace warpmeter::gui
