#pragma once

#include <exception>

namespace cbmon {

/// For leaving a library's loop once `asked_to_stop`.
struct Stopped : std::exception {};

/// From now on SIGTERM and SIGINT only set `asked_to_stop`, and SIGHUP only asks for a reload.
void catch_signals();
[[nodiscard]] bool asked_to_stop();
/// Whether a reload has been asked for since the last call.
[[nodiscard]] bool take_reload_request();

}  // namespace cbmon
