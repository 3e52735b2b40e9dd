#pragma once

#include <optional>

#include "host/rules/names.hpp"
#include "host/rules/rules.hpp"
#include "host/rules/setting.hpp"

namespace cbmon {

// These throw UsageError.

/// A duration other than 0 has no meaning where `every` is in records.
Time read_duration(const Setting& setting, const Extent& every);
/// A window in time must be a multiple of `every`.
Extent read_window(const Setting& setting, const Extent& every);
/// The `key` `unless_before` of a rule, from its two parts.
UnlessBefore read_unless_before(const Setting& key, const Setting& period, const Setting& above,
                                const Rule& rule, const Extent& every);
/// One item of `rules`. `window` is the file's, if it gives one.
Rule read_rule(const Setting& item, const Extent& every, const std::optional<Extent>& window, Names names);

}  // namespace cbmon
