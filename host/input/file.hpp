#pragma once

#include <cstdio>
#include <memory>

namespace cbmon {

struct FileCloser {
  void operator()(std::FILE* file) const {
    if (file != stdin) static_cast<void>(std::fclose(file));
  }
};

/// An open file. Whoever writes to one flushes it, and checks that, before it is closed.
using File = std::unique_ptr<std::FILE, FileCloser>;

}  // namespace cbmon
