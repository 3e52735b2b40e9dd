#include "host/live/live.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>

#include "cbmon/error.hpp"
#include "host/core/stopwatch.hpp"
#include "host/live/feeds.hpp"
#include "host/live/front.hpp"
#include "host/live/live_input.hpp"
#include "host/live/signals.hpp"
#include "host/live/stream.hpp"
#include "host/live/waiter.hpp"
#include "host/live/whole_files.hpp"
#include "host/replay/ticks.hpp"
#include "kernels/cpu/parallel.hpp"

namespace cbmon {
namespace {

/// Whether an input may still grow. Standard input that is redirected from a file does not.
bool is_stream(const std::string& path) {
  struct stat status {};
  return path == "-" ? fstat(STDIN_FILENO, &status) != 0 || !S_ISREG(status.st_mode) : !is_file(path);
}

/// Reads standard input for a second or 16 MiB, and puts that back. Returns whether it ended.
bool look_at_standard_input() {
  using Clock = std::chrono::steady_clock;
  constexpr std::size_t max_bytes = std::size_t{16} << 20;
  const auto deadline = Clock::now() + std::chrono::seconds(1);
  Tail tail("-", false, {});
  Waiter waiter({});
  std::string bytes;
  Tail::Event event = Tail::Event::bytes;
  while (event != Tail::Event::end && bytes.size() < max_bytes && Clock::now() < deadline) {
    event = tail.read(bytes);
    if (event == Tail::Event::nothing) waiter.wait({tail.pipe()}, std::chrono::milliseconds(20));
  }
  unread_standard_input() = std::move(bytes);
  return event == Tail::Event::end;
}

/// Whether any of the bytes that were put back is a record that would be late.
bool has_late_record(const RuleSet& rules, const RunOptions& run) {
  const std::string bytes = unread_standard_input();
  if (bytes.empty()) return false;
  const Time step = trusted_step(rules, LiveOptions::usual_lateness);
  const Time now = time_now();
  Front front;
  bool late = false;
  const Grammar grammar(rules.schema, run.engine.deal_nodes != 0);
  LiveInput input("-", "stdin", false, {}, [&](Time time) {
    late = late ||
           time < tick_at_or_before(before(front.latest, LiveOptions::usual_lateness), rules.every.length) ||
           !advance(front, time, step, now);
    return std::string();
  });
  input.use(grammar);
  input.read();
  unread_standard_input() = bytes;
  return late;
}

}  // namespace

Time LiveOptions::stall_after_for(const RuleSet& rules) const {
  return stall_after.value_or(rules.every.in_records() ? one_minute
                                                       : std::max(one_minute, rules.every.length));
}

bool reads_stream(const RunOptions& run, const LiveOptions& live) {
  return live.follow || std::ranges::any_of(run.inputs, is_stream);
}

bool is_live(const RuleSet& rules, const RunOptions& run, const LiveOptions& live) {
  if (live.follow || !live.state_path.empty() || !live.alertmanager_url.empty() ||
      !live.listen_address.empty())
    return true;
  if (std::ranges::none_of(run.inputs, is_stream)) return false;
  if (live.lateness || live.stall_after) return true;
  if (run.inputs != std::vector<std::string>{"-"}) return false;
  if (look_at_standard_input() || !can_be_live(unread_standard_input())) return false;
  if (!has_late_record(rules, run)) return true;
  fmt::print(stderr,
             "note: standard input is out of order, so it is sorted and the alerts follow its end; for "
             "alerts as they happen, give --lateness\n");
  return false;
}

std::optional<RunResult> run_live(RuleSet& rules, const RunOptions& run, const LiveOptions& live) {
  catch_signals();
  std::optional<RunResult> result;
  run_on_threads(run.threads, [&] {
    const auto first_rules = std::make_shared<const RuleSet>(std::move(rules));
    Station station(run, live);
    bool finished = true;
    const double seconds = seconds_of([&] {
      if (reads_stream(run, live)) {
        monitor_stream(station, first_rules, run, live);
      } else {
        finished = monitor_whole_files(station, first_rules, run);
      }
    });
    rules = station.rules();
    if (!finished) return;
    result = station.result();
    result->seconds = seconds;
    result->threads = static_cast<int>(thread_count());
  });
  return result;
}

}  // namespace cbmon
