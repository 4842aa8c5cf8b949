#include "os/output_tap.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>

namespace warpmeter::os {
namespace {

void flush() { static_cast<void>(std::fflush(nullptr)); }

Descriptor copy_of(int fd) { return Descriptor(::fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)); }

}  // namespace

OutputTap::OutputTap()
    : output_(copy_of(STDOUT_FILENO)), errors_(copy_of(STDERR_FILENO)), tapped_(::memfd_create("tap", MFD_CLOEXEC)) {
  flush();
  ::dup2(tapped_.get(), STDOUT_FILENO);
  ::dup2(tapped_.get(), STDERR_FILENO);
}

OutputTap::~OutputTap() {
  flush();
  ::dup2(output_.get(), STDOUT_FILENO);
  ::dup2(errors_.get(), STDERR_FILENO);
}

std::string OutputTap::text() const {
  flush();
  std::string text;
  ::lseek(tapped_.get(), 0, SEEK_SET);
  while (tapped_.valid() && tapped_.read_some(text)) continue;
  return text;
}

}  // namespace warpmeter::os
