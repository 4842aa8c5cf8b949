#include "export/figure.hpp"

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>

#include "comparison/comparison_chart.hpp"
#include "comparison/waterfall_chart.hpp"
#include "explain/findings.hpp"
#include "explain/wording.hpp"
#include "export/outlined_text.hpp"
#include "export/styling.hpp"
#include "inside/picture_chart.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "sheets/caveats.hpp"
#include "sheets/sweep.hpp"
#include "style/names.hpp"
#include "style/text.hpp"
#include "style/widgets.hpp"
#include "view/view_state.hpp"

namespace warpmeter::gui {
namespace {

Caption caption_of(const ViewState& state, const explain::Comparison& comparison,
                   const std::vector<explain::Finding>& findings, bool of_sweep) {
  const Result& result = *state.result;
  Caption caption{result.title + (state.group.empty() ? "" : " · " + state.group),
                  of_sweep ? explain::sweep_headline(result, sheets::compare_points(result, state.group, state.choices))
                           : explain::headline(comparison, state.choices.tolerance, findings),
                  (of_sweep ? "Chosen point: " : "") + explain::conditions_text(result, comparison),
                  sheets::gaps_in(result, comparison)};
  if (!comparison.reason.empty()) caption.remarks.push_back(comparison.reason);
  if (std::ranges::count(findings, explain::FindingId::outputs_differ, &explain::Finding::id) == 0)
    std::ranges::copy(sheets::output_remarks(comparison), std::back_inserter(caption.remarks));
  return caption;
}

QStringList remarks_of(const Caption& caption) {
  constexpr int most = 3;
  QStringList remarks;
  for (const std::string& remark : caption.remarks) remarks << qs(remark);
  if (remarks.size() <= most) return remarks;
  return remarks.first(most - 1) << QString("… and %1 more such remarks").arg(remarks.size() - most + 1);
}

template <class Draw>
QByteArray drawn(Draw draw) {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  draw(buffer);
  return buffer.data();
}

}  // namespace

std::vector<Subject> comparison_subjects(const sheets::PanelOptions& options) {
  std::vector<Subject> subjects{{"all", [options] { return std::make_unique<ComparisonChart>(options); }, true}};
  for (const char* name : {"time", "instructions", "throughput"}) {
    subjects.push_back(
        {name, [options, panel = subjects.size() - 1] { return std::make_unique<ComparisonChart>(options, panel); },
         true});
  }
  subjects.push_back({"waterfall", [] { return std::make_unique<WaterfallChart>(); }});
  return subjects;
}

Figure::Figure(const ViewState& state, const Subject& subject, FigureSize size, const Theme& theme)
    : style_(figure_style_of(state.result->experiment)),
      theme_(style_.grey ? in_grey(theme) : theme),
      size_(size),
      scale_(style_.font_size == 0 ? 1 : static_cast<double>(style_.font_size) / FigureStyle::usual_font_size),
      pixels_(slide() ? QSize(1280, 720) : QSize(900, 0)),
      margin_(slide() ? 48 / std::max(scale_, 1.0) : 12),
      chart_(subject.make()) {
  if (style_.width > 0) pixels_.setWidth(style_.width);
  if (style_.height > 0) pixels_.setHeight(style_.height);
  page_ = pixels_ / scale_;
  if (auto* charts = dynamic_cast<ComparisonChart*>(chart_.get());
      charts != nullptr && subject.name == "all" && !style_.panels.empty()) {
    std::vector<std::size_t> panels(style_.panels.size());
    std::ranges::transform(style_.panels, panels.begin(), [](auto panel) { return static_cast<std::size_t>(panel); });
    charts->set_panels(std::move(panels));
  }
  if (auto* picture = dynamic_cast<PictureChart*>(chart_.get())) {
    for (std::string& name : picture->choice().variants) name = label_in(style_, name);
  }
  compose(styled(state, style_), subject);
}

void Figure::compose(const ViewState& state, const Subject& subject) {
  names_ = variant_names(state);
  constexpr double remark_gap = 8;
  const explain::Comparison comparison = state.comparison();
  const auto findings = explain::findings_of(*state.result, comparison);
  Caption caption = subject.caption.value_or(
      caption_of(state, comparison, findings, subject.name == "sweep" && !state.result->axes.empty()));
  // A picture needs the whole page, and says what it shows by itself.
  auto* picture = dynamic_cast<PictureChart*>(chart_.get());
  if (picture != nullptr) {
    caption.headline = sheets::picture_title(picture->choice().kind);
    caption.remarks.clear();
  }
  if (!style_.title.empty()) caption.title = style_.title;
  add_heading(caption, state.result->created.substr(0, 10));
  const std::size_t first_note = blocks_.size();
  const QFont font = ui_font(slide() ? 14 : 12);
  double notes = 0;
  std::optional<std::size_t> rows = subject.by_rows ? std::optional(comparison.rows.size()) : std::nullopt;
  if (auto* waterfall = dynamic_cast<WaterfallChart*>(chart_.get())) {
    sheets::WaterfallSheet sheet = WaterfallChart::sheet_of(state);
    rows = sheet.bars.size();
    waterfall->set_sheet(std::move(sheet));
  }
  // Many rows, or a low page, leave room for the first finding only.
  const bool crowded = rows.value_or(comparison.rows.size()) > 8 || (page_.height() > 0 && page_.height() < 600);
  for (std::size_t i = 0; picture == nullptr && i < std::min<std::size_t>(findings.size(), crowded ? 1 : 3); ++i) {
    const explain::Finding& finding = findings[i];
    notes += add_block(qs(finding.title), ui_font(font.pixelSize(), QFont::DemiBold), theme_.text, 1, notes);
    constexpr int most_lines = 3;
    const QString text =
        with_short_names(qs(finding.trial ? finding.trial->text : explain::full_text(finding)), names_);
    notes += add_block(whole_sentences(text, font, page_.width() - (2 * margin_), most_lines), font, theme_.muted,
                       most_lines, notes) +
             6;
  }
  for (const QString& remark : remarks_of(caption)) notes += add_block(remark, font, theme_.muted, 1, notes) + 3;
  const double below = notes + (0.6 * margin_) + remark_gap;
  place_chart(rows, below);
  for (Block& block : std::span(blocks_).subspan(first_note)) block.top += page_.height() - below + remark_gap;
  chart_->present(state, theme_);
}

void Figure::add_heading(const Caption& caption, const std::string& day) {
  const QString headline = qs(caption.headline);
  double y = 0.75 * margin_;
  y += add_block(qs(caption.title), ui_font(slide() ? 17 : 13), theme_.muted, 1, y) + 4;
  y += add_block(headline, ui_font(slide() && headline.size() < 70 ? 30 : 23, QFont::Bold), theme_.text, 2, y) + 6;
  y += add_block(qs(caption.conditions + " · " + day), ui_font(slide() ? 15 : 12), theme_.muted, 2, y);
  chart_top_ = y + (slide() ? 24 : 14);
}

// On a page of a fixed height, such as a slide, the chart is enlarged where there is room. Any other grows with its
// rows.
void Figure::place_chart(std::optional<std::size_t> rows, double below) {
  double height = 380;
  if (rows) height = ComparisonChart::least_height(*rows <= 8 ? 2 * *rows : *rows);
  constexpr double narrowest_chart = 600;
  const double wide_enough =
      (page_.width() - (2 * margin_)) / (narrowest_chart * (style_.panels.size() == 1 ? 0.6 : 1));
  zoom_ = std::min(slide() ? 1.25 : 1, wide_enough);
  if (page_.height() > 0) {
    const double room = page_.height() - chart_top_ - below;
    zoom_ = std::min(zoom_, room / (1.1 * ComparisonChart::least_height(rows.value_or(0))));
    if (style_.height + style_.font_size > 0 && room < 60)
      throw InputError("The text leaves no room for the chart. Make the figure higher, or its font smaller.");
    height = std::min(room / zoom_, rows ? ComparisonChart::roomy_height(*rows) : room);
    chart_top_ += (room - (height * zoom_)) / 2;
  } else {
    page_.setHeight(qCeil(chart_top_ + (zoom_ * height) + below));
    pixels_.setHeight(qCeil(page_.height() * scale_));
  }
  chart_->resize(qFloor((page_.width() - (2 * margin_)) / zoom_), qFloor(height));
}

Figure::~Figure() = default;

double Figure::add_block(const QString& text, const QFont& font, const QColor& colour, int most_lines, double top) {
  blocks_.push_back(
      {wrapped(with_short_names(text, names_), font, page_.width() - (2 * margin_), most_lines), font, colour, top});
  return QFontMetricsF(font).height() * static_cast<double>(blocks_.back().text.count('\n') + 1);
}

void Figure::paint(QCPPainter& painter) const {
  painter.fillRect(QRect({}, pixels_), theme_.background);
  painter.scale(scale_, scale_);
  for (const Block& block : blocks_) {
    painter.setFont(block.font);
    painter.setPen(block.colour);
    painter.drawText(QRectF(margin_, block.top, page_.width(), page_.height()),
                     Qt::AlignLeft | Qt::AlignTop | Qt::TextDontClip, block.text);
  }
  painter.translate(margin_, chart_top_);
  painter.scale(zoom_, zoom_);
  painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
  chart_->toPainter(&painter, chart_->width(), chart_->height());
}

QImage Figure::image() const {
  QImage image(2 * pixels_, QImage::Format_RGB32);
  QCPPainter painter(&image);
  painter.scale(2, 2);
  paint(painter);
  return image;
}

QByteArray Figure::svg() const {
  return drawn([&](QBuffer& buffer) {
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setSize(pixels_);
    generator.setResolution(96);
    generator.setViewBox(QRect({}, pixels_));
    generator.setTitle("Warpmeter figure");
    generator.setDescription("A comparison of CUDA kernels");
    OutlinedText outlined(generator);
    QCPPainter painter(&outlined);
    paint(painter);
  });
}

// A slide is 13.33 inches wide, and a figure across both columns of a paper 7.
QByteArray Figure::pdf() const {
  return drawn([&](QBuffer& buffer) {
    const double inches = pixels_.width() * (slide() ? 40.0 / 3 / 1280 : 7.0 / 900);
    QPdfWriter writer(&buffer);
    writer.setCreator("Warpmeter");
    writer.setPageSize(QPageSize(QSizeF(inches, inches * pixels_.height() / pixels_.width()), QPageSize::Inch, {},
                                 QPageSize::ExactMatch));
    writer.setPageMargins({});
    QCPPainter painter(&writer);
    painter.fillRect(QRect(0, 0, writer.width(), writer.height()), theme_.background);
    const double scale = static_cast<double>(writer.width()) / pixels_.width();
    painter.scale(scale, scale);
    paint(painter);
  });
}

void Figure::save(const std::filesystem::path& path) const {
  const std::string extension = os::extension_of(path);
  QByteArray bytes;
  if (extension == ".png") bytes = drawn([&](QBuffer& buffer) { image().save(&buffer, "PNG"); });
  if (extension == ".svg") bytes = svg();
  if (extension == ".pdf") bytes = pdf();
  if (bytes.isEmpty())
    throw InputError("Cannot tell what kind of figure " + path.string() +
                     " should be. End its name in .png, .svg or .pdf.");
  os::write_file(path, {bytes.constData(), static_cast<std::size_t>(bytes.size())});
}

}  // namespace warpmeter::gui
