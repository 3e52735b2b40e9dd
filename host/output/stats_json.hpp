#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "host/run/result.hpp"

namespace cbmon {

std::string_view program_version();

/// The object that `--stats` writes. Its peak memory is that of the whole process so far.
nlohmann::ordered_json stats_object(const RunResult& result);
/// The same as text.
std::string stats_json(const RunResult& result);

// The parts of it that `bench --json` has too.

nlohmann::ordered_json work_counts_object(const Work& work);
nlohmann::ordered_json work_seconds_object(const Work& work);

}  // namespace cbmon
