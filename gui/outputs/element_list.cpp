#include "outputs/element_list.hpp"

#include "style/theme.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {
namespace {

QString marked(const std::string& number, const std::string& other) {
  const Theme& theme = current_theme();
  const std::vector<bool> marks = sheets::differing_digits(number, other);
  const auto first = std::ranges::find(marks, true);
  const auto start = static_cast<std::size_t>(first - marks.begin());
  const auto end = static_cast<std::size_t>(std::find(first, marks.end(), false) - marks.begin());
  return QString("%1<span style='background:%2; color:%3; font-weight:600'>%4</span>%5")
      .arg(qs(number.substr(0, start)).toHtmlEscaped(), theme.highlight.name(), theme.warning.name(),
           qs(number.substr(start, end - start)).toHtmlEscaped(), qs(number.substr(end)).toHtmlEscaped());
}

QString value_line(const Variant& variant, const std::optional<std::string>& value,
                   const std::optional<std::string>& other) {
  const Theme& theme = current_theme();
  const QString text =
      value ? marked(*value, other.value_or(*value))
            : QString("<span style='color:%1; font-weight:600'>not written</span>").arg(theme.warning.name());
  return QString("<span style='color:%1'>■</span>&nbsp;%2").arg(theme.variant(variant.ordinal).name(), text);
}

}  // namespace

ElementList::ElementList() {
  setFrameShape(NoFrame);
  setLineWrapMode(NoWrap);
  setTabChangesFocus(true);
  document()->setDocumentMargin(2);
}

void ElementList::present(const sheets::OutputLine& line, const Variant& standard) {
  QString html = "<table cellspacing=0 cellpadding=3>";
  for (const sheets::ElementLine& element : line.elements) {
    html += QString(
                "<tr><td style=\"font-family:'%1',monospace; font-size:12px\">%2<br>%3</td>"
                "<td style='color:%4; font-size:12px'>&nbsp;[%5]<br>&nbsp;%6</td></tr>")
                .arg(code_font().family(), value_line(standard, element.standard, element.own),
                     value_line(*line.variant, element.own, element.standard), current_theme().muted.name(),
                     QString::number(element.index), qs(element.distance));
  }
  html += "</table>";
  // Setting the same text again would lose the selection and the scroll position.
  if (html != std::exchange(shown_, html)) setHtml(html);
}

}  // namespace warpmeter::gui
