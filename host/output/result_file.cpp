#include "host/output/result_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "cbmon/error.hpp"

namespace cbmon {

namespace fs = std::filesystem;

void check_result_file(const std::string& path, const std::vector<std::string>& others) {
  std::error_code absent;
  const fs::file_status status = fs::status(path, absent);
  if (fs::is_directory(status) || path == "-")
    throw UsageError(fmt::format("cannot write `{}`; name a file", path));
  const fs::path target = fs::exists(status) ? fs::path(path) : fs::absolute(path).parent_path();
  if (access(target.c_str(), W_OK) != 0) {
    throw UsageError(fmt::format("cannot write {}: {}; choose another path", path, std::strerror(errno)));
  }
  if (fs::is_other(status)) return;  // a terminal or a pipe has nothing to lose
  for (const std::string& other : others) {
    if (path == other || fs::equivalent(path, other == "-" ? "/dev/stdin" : other, absent)) {
      throw UsageError(
          fmt::format("writing {} would overwrite another file of this command; choose another path", path));
    }
  }
}

void check_result_files(const std::vector<std::string>& paths, std::vector<std::string> inputs,
                        const RuleSet& rules) {
  inputs.insert(inputs.end(), rules.files.begin(), rules.files.end());
  for (const std::string& path : paths) {
    if (path.empty()) continue;
    check_result_file(path, inputs);
    inputs.push_back(path);
  }
}

void write_result_file(const std::string& path, std::string_view content) {
  std::ofstream file(path, std::ios::binary);
  file << content;
  file.close();
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot write " + path);
}

}  // namespace cbmon
