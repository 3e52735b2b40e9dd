#pragma once

#include <string>
#include <string_view>

#include "host/rules/rules.hpp"
#include "host/state/snapshot.hpp"

namespace cbmon {

/// Records that an input may have waiting beyond its front.
inline constexpr std::size_t max_records_ahead = 10'000;

/// How far a record may be ahead of its input's front and still be believed at once.
[[nodiscard]] Time trusted_step(const RuleSet& rules, Time lateness);

/// Why a record is left out whose tick has closed. `option` is what sets the lateness.
[[nodiscard]] std::string too_late(Time closed, std::string_view option);

/// Moves an input's front on for its next record. A leap of more than `trusted_step` is believed only once
/// the next record bears it out, or a thousand do if it also leaps past the machine's clock, `now`. Returns
/// false if the record would be more than `max_records_ahead`.
[[nodiscard]] bool advance(Front& front, Time time, Time trusted_step, Time now);

/// The front of an input that has ended, where no later record can speak against its last one.
[[nodiscard]] Time final_time(const Front& front, Time now);

}  // namespace cbmon
