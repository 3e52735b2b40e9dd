#pragma once

#include <cstddef>
#include <functional>

namespace cbmon {

inline constexpr int max_threads = 1024;

/// Calls `body(first, last)` on ranges of at least about `grain` that cover [0, count), on the threads
/// of the caller's oneTBB arena.
void parallel_ranges(std::size_t count, std::size_t grain,
                     const std::function<void(std::size_t, std::size_t)>& body);

/// Runs `job` in an arena of this many threads, or of one a core for 0.
void run_on_threads(int threads, const std::function<void()>& job);

/// The threads that `parallel_ranges` may use.
[[nodiscard]] unsigned thread_count();

}  // namespace cbmon
