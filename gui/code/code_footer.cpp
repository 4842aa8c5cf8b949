#include "code/code_footer.hpp"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QPainter>
#include <QScreen>
#include <QToolButton>

#include "style/theme.hpp"
#include "style/widgets.hpp"

namespace warpmeter::gui {
namespace {

constexpr auto help_text = R"(
<p>A kernel is compiled twice: CUDA C++ → PTX → SASS.</p>
<p><b>PTX</b> is assembly for an imaginary GPU with as many registers as it likes. No chip runs it. It is portable:
a driver can translate it for GPUs that did not exist when it was made.</p>
<p><b>SASS</b> is the machine code of one GPU generation, such as sm_90, written out as text. A second compiler,
ptxas, makes it from the PTX. These are the instructions that run, and that are counted here. Only where
the driver denies counters is the PTX counted instead.</p>
<p>A <b>cubin</b> is the binary file that holds this machine code. Disassembling a cubin gives the SASS.</p>
<p><b>Why disassemble, with the PTX at hand?</b> Because ptxas optimises too. It assigns real registers and spills
what does not fit, unrolls, reorders, chooses between branches and predicates, and turns one PTX division into a
whole routine. The PTX shows what was asked for. Only the SASS shows what it costs.</p>
<p><b>Reading SASS.</b> The result comes first: FADD R5, R4, 1 puts R4 + 1 in R5. Each thread has its own registers (R)
and true-or-false predicates (P); a warp shares the uniform ones (UR). RZ is zero, PT is true, and c[…][…] is constant
memory, where the arguments are. Point at an instruction to see what it does.</p>)";

/// A label with rich text keeps key presses from QWidget, which would close a pop-up on Escape.
class HelpPopup : public QLabel {
 public:
  explicit HelpPopup(QWidget* parent) : QLabel(parent, Qt::Popup) {}

 protected:
  void keyPressEvent(QKeyEvent* event) override {
    if (event->matches(QKeySequence::Cancel)) close();
  }
};

QToolButton* button(const QString& text, const QString& name, const QString& tip) {
  auto* made = named(new QToolButton, name);
  made->setText(text);
  made->setToolTip(plain_tip(tip));
  made->setFont(ui_font(12));
  made->setAutoRaise(true);
  made->setFocusPolicy(Qt::TabFocus);
  return made;
}

}  // namespace

void show_code_help(QWidget* button) {
  auto* popup = named(new HelpPopup(button), "About PTX and SASS");
  popup->setAttribute(Qt::WA_DeleteOnClose);
  popup->setTextFormat(Qt::RichText);
  popup->setText(help_text);
  popup->setWordWrap(true);
  popup->setMargin(16);
  popup->setFrameShape(QFrame::StyledPanel);
  popup->setForegroundRole(QPalette::WindowText);
  constexpr int width = 560;
  popup->resize(width, popup->heightForWidth(width));
  const QPoint corner = button->mapToGlobal(QPoint(button->width() - width, -popup->height() - 4));
  const QRect screen = button->screen()->availableGeometry();
  popup->move(std::max(corner.x(), screen.left()), std::max(corner.y(), screen.top()));
  popup->show();
}

CodeFooter::CodeFooter()
    : label_(named(plain_label({}, true), "Code note")),
      diff_(button("Diff", "Diff",
                   "Line up the two listings and mark what differs, apart from register names and branch offsets. Both "
                   "must be SASS, or both PTX.")),
      stalls_(button("Sample stalls", "Sample stalls", "Run again on the GPU, and sample where warps wait and why.")),
      picture_(button("Picture of this line", "Picture of this line",
                      "Draw what a warp does at the chosen line: its sectors, its banks, or its path (Ctrl+I).")) {
  label_->setFont(ui_font(12));
  label_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  diff_->setCheckable(true);
  diff_->setShortcut(QKeySequence("Ctrl+D"));
  stalls_->setShortcut(QKeySequence("Ctrl+F6"));
  picture_->setShortcut(QKeySequence("Ctrl+I"));
  stalls_->setEnabled(false);
  QToolButton* help = button("PTX, SASS?", "Code help", "What PTX, a cubin and SASS are");
  connect(help, &QToolButton::clicked, this, [help] { show_code_help(help); });
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(14, 3, 6, 2);
  row->setSpacing(4);
  row->addWidget(label_, 1);
  for (QWidget* each : std::initializer_list<QWidget*>{picture_, diff_, stalls_, help}) row->addWidget(each);
}

void CodeFooter::set_note(const QString& note) {
  note_ = note;
  label_->setToolTip(plain_tip(note));
  fit_note();
}

void CodeFooter::fit_note() {
  label_->setText(label_->fontMetrics().elidedText(note_.simplified(), Qt::ElideRight, label_->width()));
}

void CodeFooter::resizeEvent(QResizeEvent* /*event*/) { fit_note(); }

void CodeFooter::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), current_theme().background);
  painter.fillRect(0, 0, width(), 1, current_theme().line);
}

}  // namespace warpmeter::gui
