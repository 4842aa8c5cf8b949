#include "editor/code_editor.hpp"

#include <Qsci/qscilexer.h>

#include <QDragEnterEvent>
#include <QFontDatabase>
#include <QMimeData>
#include <algorithm>
#include <cmath>
#include <map>

#include "style/theme.hpp"

namespace warpmeter::gui {
namespace {

constexpr int number_margin = 0;
constexpr int mark_margin = 1;

int marker_of(Severity severity) { return static_cast<int>(severity); }
/// Above the styles of either lexer.
int style_of(Severity severity) { return 120 + static_cast<int>(severity); }

QFont editor_font() {
  // Not the code view's font, whose ligatures QScintilla cannot switch off: they make == look like =.
  QFont font("DejaVu Sans Mono");
  if (!QFontDatabase::hasFamily(font.family())) font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  // In points, because Scintilla takes no size in pixels.
  font.setPointSizeF(QFontInfo(QFont()).pointSizeF() - 0.5);
  return font;
}

/// Scintilla does not wrap annotations.
QString wrapped(QString text, qsizetype columns) {
  for (qsizetype start = 0; text.size() - start > columns;) {
    qsizetype cut = text.indexOf('\n', start);
    if (cut < 0 || cut > start + columns) cut = text.lastIndexOf(' ', start + columns);
    if (cut < start) {
      cut = start + columns;
      text.insert(cut, '\n');
    }
    text[cut] = '\n';
    start = cut + 1;
  }
  return text;
}

bool continues_character(const std::string& text, std::size_t at) {
  return at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U;
}

}  // namespace

CodeEditor::CodeEditor(Language language, const std::string& content, QWidget* parent)
    : QsciScintilla(parent), language_(language) {
  setUtf8(true);
  setEolMode(EolUnix);
  setFrameShape(NoFrame);
  setLexer(make_lexer(language, this));
  setAutoIndent(true);
  setIndentationsUseTabs(false);
  setIndentationWidth(2);
  setTabWidth(4);
  setBackspaceUnindents(true);
  setBraceMatching(SloppyBraceMatch);
  setCaretLineVisible(true);
  setWrapMode(WrapWhitespace);
  setWrapIndentMode(WrapIndentIndented);
  setMarginLineNumbers(number_margin, true);
  setMarginWidth(mark_margin, 11);
  SendScintilla(SCI_SETMARGINLEFT, 0UL, 4L);
  setAnnotationDisplay(AnnotationStandard);
  for (const Severity severity : {Severity::cost, Severity::warning, Severity::error})
    markerDefine(Circle, marker_of(severity));
  setText(QString::fromStdString(content));
  setCursorPosition(0, 0);  // QScintilla 2.14 leaves it at the end.
  SendScintilla(SCI_EMPTYUNDOBUFFER);
  connect(this, &QsciScintilla::SCN_MODIFIED, this, &CodeEditor::note_modification);
  connect(this, &QsciScintilla::linesChanged, this, &CodeEditor::fit_line_numbers);
}

/// Text pasted from Windows may bring its line ends along.
std::string CodeEditor::content() const { return text().remove('\r').toStdString(); }

void CodeEditor::change_content(const std::string& content) {
  const std::string old = text().toStdString();
  auto head = static_cast<std::size_t>(std::ranges::mismatch(old, content).in1 - old.begin());
  while (head > 0 && continues_character(old, head)) --head;
  const std::size_t room = std::min(old.size(), content.size()) - head;
  std::size_t tail = 0;
  while (tail < room && old[old.size() - 1 - tail] == content[content.size() - 1 - tail]) ++tail;
  while (tail > 0 && continues_character(old, old.size() - tail)) --tail;
  replacing_ = true;
  beginUndoAction();
  SendScintilla(SCI_SETTARGETSTART, head);
  SendScintilla(SCI_SETTARGETEND, old.size() - tail);
  SendScintilla(SCI_REPLACETARGET, content.size() - tail - head, &content[head]);
  endUndoAction();
  replacing_ = false;
  emit content_changed();
}

void CodeEditor::go_to_line(std::uint32_t line) {
  const int index = std::clamp(static_cast<int>(line), 1, lines()) - 1;
  setCursorPosition(index, 0);
  SendScintilla(SCI_VERTICALCENTRECARET);
  setFocus();
}

std::uint32_t CodeEditor::current_line() const {
  int line = 0;
  int column = 0;
  getCursorPosition(&line, &column);
  return static_cast<std::uint32_t>(line) + 1;
}

void CodeEditor::show_diagnostics(const std::vector<Diagnostic>& diagnostics) {
  if (diagnostics == this->diagnostics()) return;
  markerDeleteAll();
  marks_.clear();
  for (const Diagnostic& diagnostic : diagnostics) {
    const int index = std::clamp(static_cast<int>(diagnostic.line), 1, lines()) - 1;
    marks_.push_back({markerAdd(index, marker_of(diagnostic.severity)), diagnostic});
  }
  annotate_marks();
}

std::vector<Diagnostic> CodeEditor::diagnostics() const {
  std::vector<Diagnostic> moved;
  for (const Mark& mark : marks_) {
    const int index = markerLine(mark.handle);
    if (index < 0) continue;
    moved.push_back(mark.diagnostic);
    moved.back().line = static_cast<std::uint32_t>(index) + 1;
  }
  return moved;
}

void CodeEditor::changeEvent(QEvent* event) {
  QsciScintilla::changeEvent(event);
  if (event->type() != QEvent::PaletteChange) return;
  styled_ = false;
  if (isVisible()) restyle();
}

// Styling is slow, and a hidden editor gets a new palette from each parent that it is put into.
void CodeEditor::showEvent(QShowEvent* event) {
  QsciScintilla::showEvent(event);
  if (!styled_) restyle();
}

void CodeEditor::resizeEvent(QResizeEvent* event) {
  QsciScintilla::resizeEvent(event);
  if (!marks_.empty()) annotate_marks();
}

/// A dropped file is for the window to open.
void CodeEditor::dragEnterEvent(QDragEnterEvent* event) {
  if (event->mimeData()->hasUrls()) {
    event->ignore();
  } else {
    QsciScintilla::dragEnterEvent(event);
  }
}

void CodeEditor::note_modification(int /*position*/, int kind) {
  const bool edits = (kind & (SC_MOD_INSERTTEXT | SC_MOD_DELETETEXT)) != 0;
  const bool more_follows =
      (kind & (SC_PERFORMED_UNDO | SC_PERFORMED_REDO)) != 0 && (kind & SC_LASTSTEPINUNDOREDO) == 0;
  if (edits && !more_follows && !replacing_) emit content_changed();
}

void CodeEditor::restyle() {
  const EditColors colors(palette());
  const QFont font = editor_font();
  lexer()->setDefaultFont(font);
  lexer()->setFont(font);
  color_lexer(*lexer(), language_, colors);
  setLexer(lexer());  // Only this passes the default font and paper on to the styles that the lexer does not use.
  setMarginsFont(font);
  setMarginsForegroundColor(colors.muted);
  setMarginsBackgroundColor(colors.paper);
  setCaretForegroundColor(colors.text);
  setCaretLineBackgroundColor(current_theme().tint(colors.text, 0.05));
  setSelectionBackgroundColor(current_theme().tint(colors.accent, 0.3));
  resetSelectionForegroundColor();
  setMatchedBraceForegroundColor(colors.text);
  setMatchedBraceBackgroundColor(current_theme().tint(colors.accent, 0.25));
  setUnmatchedBraceForegroundColor(colors.error);
  setUnmatchedBraceBackgroundColor(colors.paper);
  for (const auto& [severity, color] : {std::pair{Severity::cost, colors.accent},
                                        {Severity::warning, colors.warning},
                                        {Severity::error, colors.error}}) {
    setMarkerBackgroundColor(color, marker_of(severity));
    setMarkerForegroundColor(color, marker_of(severity));
    SendScintilla(SCI_STYLESETFONT, static_cast<std::uintptr_t>(style_of(severity)), qPrintable(QFont().family()));
    SendScintilla(SCI_STYLESETSIZEFRACTIONAL, style_of(severity),
                  std::lround(font.pointSizeF() * int{SC_FONT_SIZE_MULTIPLIER}));
    SendScintilla(SCI_STYLESETFORE, style_of(severity), color);
    SendScintilla(SCI_STYLESETBACK, style_of(severity), current_theme().tint(color, 0.1));
  }
  fit_line_numbers();
  if (!marks_.empty()) annotate_marks();
  styled_ = true;
}

void CodeEditor::fit_line_numbers() { setMarginWidth(number_margin, QString::number(std::max(lines(), 10) * 10)); }

void CodeEditor::annotate_marks() {
  const int room = viewport()->width() - marginWidth(number_margin) - marginWidth(mark_margin);
  const long letter = std::max(SendScintilla(SCI_TEXTWIDTH, static_cast<std::uintptr_t>(STYLE_DEFAULT), "m"), 1L);
  const qsizetype columns = std::max((room / letter) - 3, 20L);
  std::map<int, std::pair<QStringList, Severity>> by_line;
  for (const Diagnostic& diagnostic : diagnostics()) {
    auto& [messages, worst] = by_line[static_cast<int>(diagnostic.line) - 1];
    const QString kind = QStringList{"", tr("warning: "), tr("error: ")}.at(static_cast<int>(diagnostic.severity));
    messages << wrapped(kind + QString::fromStdString(diagnostic.message), columns);
    worst = std::max(worst, diagnostic.severity);
  }
  clearAnnotations();
  for (const auto& [index, note] : by_line) annotate(index, note.first.join('\n'), style_of(note.second));
}

}  // namespace warpmeter::gui
