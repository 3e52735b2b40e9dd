#pragma once

#include <string>

#include "host/cli/outline.hpp"

namespace cbmon {

// Each is a script that completes the program's commands, their options, and the options' values.
std::string bash_completion(const CommandOutline& program);
std::string zsh_completion(const CommandOutline& program);
std::string fish_completion(const CommandOutline& program);

}  // namespace cbmon
