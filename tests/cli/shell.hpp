#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>

#include "tests/input/folder.hpp"

namespace cbmon {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs command lines as a user would: in a folder of their own, with the real program on the PATH and the
/// repository's data folder in $DATA.
class Shell : public testing::Test {
 protected:
  Outcome run(const std::string& command) {
    const std::string script = folder_.write(".script",
                                             "cd \"$(dirname \"$0\")\"\nset -o pipefail\n"
                                             "PATH='" CBMON_PROGRAM_DIR
                                             "':$PATH\n"
                                             "export DATA='" CBMON_SOURCE_DIR
                                             "/data'\n"
                                             "exec </dev/null >.out 2>.err\n" +
                                                 command);
    const int status = std::system(("bash '" + script + "'").c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".out"), read(".err")};
  }

  /// What a command that must succeed prints, without the last line break.
  std::string output_of(const std::string& command) {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.err;
    return outcome.out.substr(0, outcome.out.size() - (outcome.out.ends_with('\n') ? 1 : 0));
  }

  /// The answer to a jq query about a JSON file. Strings come without quotes.
  std::string query(const std::string& file, const std::string& filter) {
    return output_of("jq --compact-output --raw-output '" + filter + "' " + file);
  }

  void write(const std::string& name, std::string_view content) {
    static_cast<void>(folder_.write(name, content));
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    std::ostringstream content;
    content << std::ifstream(folder_.path(name)).rdbuf();
    return content.str();
  }

 private:
  Folder folder_;
};

}  // namespace cbmon
