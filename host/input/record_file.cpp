#include "host/input/record_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

namespace cbmon {
namespace {

template <class R, class Visit>
void for_each_column(R& records, Visit visit) {
  visit(records.time);
  visit(records.node);
  visit(records.word_start);
  visit(records.words);
  visit(records.values);
  visit(records.passes);
}

}  // namespace

void check_temporary_file(bool ok) {
  if (ok) return;
  throw std::system_error(errno, std::generic_category(),
                          "cannot keep a file in the temporary folder (TMPDIR names another)");
}

File temporary_file() {
  std::error_code error;
  std::string path = std::filesystem::temp_directory_path(error) / "cbmon-XXXXXX";
  errno = error.value();
  const int descriptor = error ? -1 : mkstemp(path.data());
  check_temporary_file(descriptor >= 0);
  unlink(path.c_str());
  File file(fdopen(descriptor, "w+b"));
  check_temporary_file(file != nullptr);
  return file;
}

void RecordFile::append(const Records& block) {
  if (!file_) file_ = temporary_file();
  value_width_ = block.value_width;
  test_width_ = block.test_width;
  for_each_column(block, [&](const auto& column) {
    const std::size_t size = column.size();
    check_temporary_file(std::fwrite(&size, sizeof size, 1, file_.get()) == 1);
    check_temporary_file(size == 0 ||
                         std::fwrite(column.data(), sizeof column[0], size, file_.get()) == size);
  });
  check_temporary_file(std::fflush(file_.get()) == 0);
  end_ = ftello(file_.get());
}

void RecordFile::read(std::int64_t& position, Records& block) const {
  check_temporary_file(fseeko(file_.get(), position, SEEK_SET) == 0);
  block.value_width = value_width_;
  block.test_width = test_width_;
  for_each_column(block, [&](auto& column) {
    std::size_t size = 0;
    check_temporary_file(std::fread(&size, sizeof size, 1, file_.get()) == 1);
    column.resize(size);
    check_temporary_file(size == 0 || std::fread(column.data(), sizeof column[0], size, file_.get()) == size);
  });
  position = ftello(file_.get());
}

std::size_t bytes_of(const Records& records) {
  std::size_t bytes = 0;
  for_each_column(records, [&](const auto& column) { bytes += std::span(column).size_bytes(); });
  return bytes;
}

}  // namespace cbmon
