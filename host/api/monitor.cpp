#include "cbmon/monitor.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

#include "cbmon/error.hpp"
#include "host/api/held_alerts.hpp"
#include "host/api/record_batch_parser.hpp"
#include "host/api/translate.hpp"
#include "host/core/stopwatch.hpp"
#include "host/live/front.hpp"
#include "host/live/live_builder.hpp"
#include "host/replay/succession.hpp"
#include "host/replay/ticks.hpp"

namespace cbmon {

/// A live run whose one input is the caller.
class Monitor::Stream {
 public:
  Stream(Rules rules, AlertHandler on_alert, const Options& options)
      : rules_(std::move(rules)),
        set_(rules_.set()),
        on_alert_(std::move(on_alert)),
        engine_options_(run_options(options).engine),
        lateness_(options.lateness.count()),
        grammar_(set_.schema, options.nodes != 0),
        builder_(grammar_, [this](Time time) { return admit(time); }),
        arena_(options.threads != 0 ? options.threads : tbb::task_arena::automatic) {
    for (const std::size_t field : grammar_.fields.required) {
      if (std::ranges::count(grammar_.fields.time, field) + std::ranges::count(grammar_.fields.text, field) ==
          0)
        unseen_fields_.push_back(field);
    }
    layout_->decimal_mark = DecimalMark::point;
    result_.nodes_dealt = options.nodes != 0;
    result_.threads = arena_.max_concurrency();
    const auto note = [this](const Alert& alert) {
      ++(alert.firing ? result_.engine.fired : result_.engine.resolved);
      alerts_.add(alert);
    };
    work([&] { engines_.emplace(set_, engine_options_, Progress{}, History{}, note); });
  }

  void push(const RecordBatch& batch, const RejectHandler& on_reject) {
    if (finished_) throw UsageError("a monitor takes no records after finish()");
    result_.seconds += seconds_of([&] {
      RecordBatchParser parser(batch, set_.schema, grammar_.fields);
      builder_.next().build(parser, layout_, batch_);
    });
    reject(on_reject);
    if (batch_.records.empty()) return;
    std::erase_if(unseen_fields_, [this](std::size_t field) { return batch_.tallies[field].present; });
    result_.input.records += batch_.records.size();
    work([&] {
      engines_->add(batch_.records, builder_.vocabulary());
      engine().close(counted() ? static_cast<Time>(engine().records()) : before(follow_front(), lateness_));
    });
  }

  void advance_to(Time time) {
    if (counted() || finished_) return;
    const Time end_of_time = never - 2 * set_.every.length;  // the tick after a closed one must exist
    work([&] { engine().close(std::min(time, end_of_time)); });
  }

  void finish() {
    if (std::exchange(finished_, true) || engine().records() == 0) return;
    work([&] { engine().decide_early(counted() ? static_cast<Time>(engine().records()) - 1 : latest_); });
    if (!unseen_fields_.empty()) throw UsageError(never_given(unseen_fields_.front()));
  }

  [[nodiscard]] Counts counts() const {
    RunResult result = result_;
    result.engine = engines_->stats();
    result.engine.records = result_.input.records;
    result.engine.fired = result_.engine.fired;
    result.engine.resolved = result_.engine.resolved;
    if (result.input.records != 0) {
      for (const std::size_t field : unseen_fields_) result.input.notes.push_back(never_given(field));
    }
    return counts_of(set_, result);
  }

 private:
  [[nodiscard]] LiveEngine& engine() const { return engines_->engine(); }
  [[nodiscard]] bool counted() const { return set_.every.in_records(); }

  [[nodiscard]] std::string never_given(std::size_t field) const {
    return fmt::format("no record has the field {:?}, which the rules use", grammar_.fields.names[field]);
  }

  /// Runs the job on the monitor's threads, and then hands out its alerts on the caller's.
  template <class Job>
  void work(const Job& job) {
    const double seconds = seconds_of([&] { arena_.execute(job); });
    result_.seconds += seconds;
    result_.engine_seconds += seconds;
    alerts_.release(on_alert_);
  }

  [[nodiscard]] std::string admit(Time time) const {
    if (counted()) return {};
    if (time < engine().closed()) return too_late(engine().closed(), "Options::lateness");
    if (tick_of(time, set_.every.length) == never || tick_at_or_before(time, set_.every.length) == long_ago)
      return "its tick falls outside the years 1678 to 2261";
    return {};
  }

  void reject(const RejectHandler& on_reject) {
    for (const Batch::LeftOut& record : batch_.left_out) {
      if (!on_reject) throw UsageError(fmt::format("record {} of the batch: {}", record.line, record.cause));
      on_reject(record.line, record.cause);
      ++result_.input.skipped;
      result_.input.late += record.late ? 1 : 0;
    }
  }

  /// Returns how far the stream has come with the last batch. One wild time does not move that.
  Time follow_front() {
    std::vector<Time>& times = batch_.records.time;
    if (!std::ranges::is_sorted(times)) std::ranges::sort(times);
    const Time step = trusted_step(set_, lateness_);
    const Time now = time_now();
    for (const Time time : times) static_cast<void>(advance(front_, time, step, now));
    latest_ = std::max(latest_, times.back());
    return front_.latest;
  }

  Rules rules_;
  const RuleSet& set_;
  AlertHandler on_alert_;
  EngineOptions engine_options_;
  Time lateness_;

  Grammar grammar_;
  std::shared_ptr<Layout> layout_ = std::make_shared<Layout>();
  LiveBuilder builder_;
  Batch batch_;
  std::vector<std::size_t> unseen_fields_;  ///< that the rules use, and that go by name
  Front front_;
  Time latest_ = long_ago;
  bool finished_ = false;

  tbb::task_arena arena_;
  HeldAlerts alerts_;
  std::optional<Succession> engines_;
  RunResult result_;
};

Monitor::Monitor(Rules rules, AlertHandler on_alert, const Options& options)
    : stream_(std::make_unique<Stream>(std::move(rules), std::move(on_alert), options)) {}

Monitor::~Monitor() = default;
Monitor::Monitor(Monitor&& other) noexcept = default;
Monitor& Monitor::operator=(Monitor&& other) noexcept = default;

void Monitor::push(const RecordBatch& batch, const RejectHandler& on_reject) {
  stream_->push(batch, on_reject);
}

void Monitor::advance_to(Timestamp time) { stream_->advance_to(time.time_since_epoch().count()); }

void Monitor::finish() { stream_->finish(); }

Counts Monitor::counts() const { return stream_->counts(); }

}  // namespace cbmon
