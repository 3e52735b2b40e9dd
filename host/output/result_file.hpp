#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/rules/rules.hpp"

namespace cbmon {

/// Throws UsageError, and touches nothing, if `path` could not be written or is one of `others`. It lets a
/// command refuse before the work rather than after it.
void check_result_file(const std::string& path, const std::vector<std::string>& others);

/// Refuses, before the work, result files that cannot be written or would replace an input or each other.
/// Empty paths are passed over.
void check_result_files(const std::vector<std::string>& paths, std::vector<std::string> inputs,
                        const RuleSet& rules);

/// Replaces the file's content. Throws std::system_error.
void write_result_file(const std::string& path, std::string_view content);

}  // namespace cbmon
