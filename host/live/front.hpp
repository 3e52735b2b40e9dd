#pragma once

#include "host/state/snapshot.hpp"

namespace cbmon {

/// Records that an input may have waiting beyond its front.
inline constexpr std::size_t max_records_ahead = 10'000;

/// Moves an input's front on for its next record. A leap of more than `trusted_step` is believed only once
/// the next record bears it out, or a thousand do if it also leaps past the machine's clock, `now`. Returns
/// false if the record would be more than `max_records_ahead`.
[[nodiscard]] bool advance(Front& front, Time time, Time trusted_step, Time now);

/// The front of an input that has ended, where no later record can speak against its last one.
[[nodiscard]] Time final_time(const Front& front, Time now);

}  // namespace cbmon
