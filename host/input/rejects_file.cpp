#include "host/input/rejects_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <span>
#include <system_error>

#include "cbmon/error.hpp"
#include "host/input/source.hpp"
#include "host/text/unicode.hpp"

namespace cbmon {

RejectsFile::RejectsFile(const std::string& path, const std::vector<std::string>& inputs, bool append)
    : name_(display_name(path)) {
  for (const std::string& input : inputs) {
    std::error_code ignored;
    if (std::filesystem::equivalent(path, input == "-" ? "/dev/stdin" : input, ignored)) {
      throw UsageError(fmt::format("{} is an input; give the rejects another file", name_));
    }
  }
  file_.reset(std::fopen(path.c_str(), append ? "ab" : "wb"));
  if (!file_)
    throw UsageError(fmt::format("cannot write {}: {}", name_, std::generic_category().message(errno)));
}

void RejectsFile::write(const Reject& reject, std::string_view record) {
  nlohmann::ordered_json entry{
      {"file", reject.file}, {"line", reject.line}, {"reason", reject.cause}, {"record", record}};
  if (!is_utf8(record)) {
    const std::span bytes(reinterpret_cast<const unsigned char*>(record.data()), record.size());
    entry["record_hex"] = fmt::format("{:02x}", fmt::join(bytes, ""));
  }
  const std::string line = entry.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
  check(std::fwrite(line.data(), 1, line.size(), file_.get()) == line.size());
}

void RejectsFile::flush() { check(std::fflush(file_.get()) == 0); }

void RejectsFile::check(bool ok) const {
  if (!ok) throw std::system_error(errno, std::generic_category(), "cannot write " + name_);
}

}  // namespace cbmon
