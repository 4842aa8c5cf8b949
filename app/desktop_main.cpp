#include <QApplication>
#include <QIcon>
#include <csignal>
#include <cstdio>

#include "desktop/arguments.hpp"
#include "library/library.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"
#include "text/printable.hpp"
#include "window/main_window.hpp"

using namespace warpmeter;

namespace {

int fail(const std::exception& error, int status) {
  static_cast<void>(std::fprintf(stderr, "%s\n", printable(error.what(), true).c_str()));
  return status;
}

/// Qt would abort where there is no display.
void choose_platform(bool exporting) {
  if (exporting) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "default.warning=false");
  } else if (!os::environment("QT_QPA_PLATFORM") && !os::environment("DISPLAY") &&
             !os::environment("WAYLAND_DISPLAY")) {
    throw SetupError("There is no display to open a window on. Use warpmeter-cli, or warpmeter --export for a figure.");
  }
}

std::filesystem::path installed(const char* path) { return os::program_folder().parent_path() / path; }

/// An archive brings its fonts along.
void choose_fonts() {
  const std::filesystem::path fonts = installed("share/warpmeter/fonts.conf");
  if (!os::environment("FONTCONFIG_FILE") && std::filesystem::exists(fonts)) qputenv("FONTCONFIG_FILE", fonts.c_str());
}

/// Lets the desktop match the window with its menu entry.
void identify_window() {
  QApplication::setDesktopFileName("warpmeter");
  const std::filesystem::path icon = installed("share/icons/hicolor/scalable/apps/warpmeter.svg");
  if (std::filesystem::exists(icon)) QApplication::setWindowIcon(QIcon(QString::fromStdString(icon.string())));
}

}  // namespace

int main(int argc, char** argv) try {
  // Past `ulimit -f` a write then fails with a message, as on a full disk.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  const auto arguments = desktop::parse_arguments(argc, argv);
  if (!arguments) return 0;
  library::check_exists(arguments->target);
  choose_platform(arguments->figure || arguments->handout);
  choose_fonts();
  int own_arguments = 1;
  const QApplication application(own_arguments, argv);
  QApplication::setOrganizationName("Warpmeter");
  QApplication::setApplicationName("Warpmeter");
  if (arguments->figure) {
    desktop::export_figure(*arguments);
    return 0;
  }
  if (arguments->handout) {
    desktop::export_handout(*arguments);
    return 0;
  }
  identify_window();
  gui::MainWindow window;
  window.show();
  if (arguments->program.commands.empty()) {
    window.start(arguments->target);
  } else {
    window.start_program(arguments->program);
  }
  if (arguments->present) window.present();
  return QApplication::exec();
} catch (const InputError& error) {
  return fail(error, 2);
} catch (const std::exception& error) {
  return fail(error, 3);
}
