#include "code/source_pane.hpp"

#include "code/flat_choice.hpp"
#include "code/pane_layout.hpp"
#include "code/source_area.hpp"
#include "os/files.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {

SourcePane::SourcePane()
    : files_(named(new FlatChoice(FlatChoice::Look::title), "Source file")),
      area_(named(new SourceArea, "Source code")) {
  lay_out_pane(this, files_, {}, area_);
  connect(files_, &QComboBox::activated, this, &SourcePane::show_file);
}

void SourcePane::show_sources(const std::vector<TextFile>& sources) {
  area_->set_message(
      sources.empty() ? "There is no source. For a kernel that you build yourself, add -lineinfo to see its lines here."
                      : "");
  if (sources == sources_) return;
  sources_ = sources;
  QStringList paths;
  for (const TextFile& file : sources) paths << qs(file.path);
  files_->offer(paths, std::max(0, static_cast<int>(paths.indexOf(files_->currentText()))));
  show_file(files_->currentIndex());
}

void SourcePane::show_link(SourceLine line) {
  area_->set_link(line);
  if (line.line == 0) return;
  show_file(static_cast<int>(line.file));
  area_->reveal_link();
}

void SourcePane::show_file(int file) {
  if (file < 0 || file >= std::ssize(sources_)) return;
  files_->setCurrentIndex(file);
  area_->show_file(
      file, sources_[file].text,
      os::extension_of(sources_[file].path) == ".py" ? SourceText::Syntax::python : SourceText::Syntax::cuda);
}

}  // namespace warpmeter::gui
