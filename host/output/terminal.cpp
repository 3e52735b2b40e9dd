#include "host/output/terminal.hpp"

#include <unistd.h>

#include <cstdlib>
#include <string_view>

namespace cbmon {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

bool is_smart_terminal(std::FILE* stream) { return is_terminal(stream) && environment("TERM") != "dumb"; }

bool wants_colour(std::FILE* stream) { return is_smart_terminal(stream) && environment("NO_COLOR").empty(); }

}  // namespace cbmon
