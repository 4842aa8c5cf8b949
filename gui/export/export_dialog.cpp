#include "export/export_dialog.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QFileDialog>
#include <QPushButton>

#include "export/figure_form.hpp"
#include "export/styling.hpp"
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

FigureForm* form_for(const ViewState& state) {
  std::vector<std::string> names;
  const Result& result = *state.result;
  for (const QString& name : is_table(result.experiment) ? QStringList() : variant_names(state))
    names.push_back(name.toStdString());
  auto* form = new FigureForm(figure_style_of(result.experiment), names, qs(result.title));
  form->setFixedWidth(300);
  // A style is kept in the experiment's text, which must be in order for that.
  form->setEnabled(!result.experiment.problem);
  return form;
}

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
      form_(form_for(state_)),
      preview_(named(plain_label(), "Preview")),
      outcome_(named(plain_label(), "Export outcome")) {
  setWindowTitle("Export");
  for (const Subject& subject : subjects_) subject_->addItem(subject.name);
  size_->addItems(captions_of<FigureSize>());
  theme_->addItems({"light", "dark"});
  theme_->setCurrentIndex(current_theme().dark ? 1 : 0);
  preview_->setFixedSize(preview_size + QSize(2, 2));
  preview_->setWordWrap(true);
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
  auto* middle = new QHBoxLayout;
  middle->setSpacing(12);
  middle->addWidget(preview_, 0, Qt::AlignTop);
  middle->addWidget(form_);
  column->addLayout(middle);
  column->addWidget(outcome_);
  column->addLayout(make_buttons());
  connect(form_, &FigureForm::changed, this, &ExportDialog::restyle);
  show_preview();
}

QLayout* ExportDialog::make_buttons() {
  auto* row = new QHBoxLayout;
  const auto add = [&](const QString& caption, auto action) {
    auto* button = named(new QPushButton(caption), QString(caption).remove('&'));
    // Enter ends the edit of a field, and must not also save.
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, action);
    row->addWidget(button);
  };
  add("&Save figure…", [this] { choose_and_save("PNG at 2× (*.png);;SVG (*.svg);;PDF (*.pdf)"); });
  add("&Copy figure", &ExportDialog::copy_figure);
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

void ExportDialog::restyle() try {
  state_.result = with_figure_style(*state_.result, form_->figure_style());
  restyled_ = true;
  show_preview();
} catch (const InputError& error) {
  outcome_->setText(error.what());
}

void ExportDialog::done(int result) {
  if (restyled_) emit style_chosen(figure_style_of(state_.result->experiment));
  QDialog::done(result);
}

void ExportDialog::copy_figure() try {
  QApplication::clipboard()->setImage(figure().image());
  outcome_->setText("The figure is on the clipboard.");
} catch (const InputError& error) {
  outcome_->setText(error.what());
}

void ExportDialog::show_preview() try {
  QPixmap picture = QPixmap::fromImage(
      figure().image().scaled(preview_size * devicePixelRatioF(), Qt::KeepAspectRatio, Qt::SmoothTransformation));
  picture.setDevicePixelRatio(devicePixelRatioF());
  preview_->setPixmap(picture);
} catch (const InputError& error) {
  preview_->setText(error.what());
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
