#include "host/output/spool.hpp"

#include <array>
#include <cerrno>
#include <system_error>

#include "host/input/record_file.hpp"

namespace cbmon {
namespace {

bool try_write(std::FILE* stream, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

[[noreturn]] void fail(const char* what) { throw std::system_error(errno, std::generic_category(), what); }

}  // namespace

void write_all(std::FILE* stream, std::string_view text) {
  if (try_write(stream, text)) return;
  if (errno == EPIPE) throw OutputClosed();
  fail("cannot write the output");
}

void Spool::add(std::string_view text) {
  newest_ += text;
  if (newest_.size() < memory_bytes_) return;
  if (!overflow_) overflow_ = temporary_file();
  if (!try_write(overflow_.get(), newest_)) fail("cannot hold the alerts in a temporary file (see TMPDIR)");
  newest_.clear();
}

void Spool::discard() {
  overflow_.reset();
  newest_.clear();
}

void Spool::release(std::FILE* stream) {
  if (overflow_) {
    std::rewind(overflow_.get());
    std::array<char, 1 << 16> block{};
    while (const std::size_t size = std::fread(block.data(), 1, block.size(), overflow_.get())) {
      write_all(stream, {block.data(), size});
    }
    if (std::ferror(overflow_.get()) != 0) fail("cannot read the alerts back from their temporary file");
  }
  write_all(stream, newest_);
  discard();
}

}  // namespace cbmon
