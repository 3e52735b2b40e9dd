#include "tests/support/apart.hpp"

#include <algorithm>
#include <deque>
#include <memory>
#include <utility>

#include "host/engine/coordinator_half.hpp"
#include "host/engine/site_half.hpp"

namespace cbmon::testing {
namespace {

/// A site that puts off all that it may.
class LazySite {
 public:
  LazySite(const RuleSet& rules, const EngineOptions& options, Time origin, const Deployment& deployment)
      : deployment_(deployment),
        half_(rules, options, origin,
              [this](std::uint32_t node) -> std::string_view { return names_.at(node); }) {}

  void add(const Records& records, std::size_t record) {
    batch_.append(records, record, record + 1);
    const std::string name = std::to_string(records.node[record]);
    const auto place = std::find(names_.begin(), names_.end(), name) - names_.begin();
    if (place == std::ssize(names_)) names_.push_back(name);
    batch_.node.back() = static_cast<std::uint32_t>(place);
  }

  Payload report(Time at) {
    if (observed_ && batch_.empty() && at < next_event_) return {};
    catch_up();
    observed_ = at;
    Payload report = half_.observe(at, std::exchange(batch_, {}));
    next_event_ = half_.next_event();
    return carried(std::move(report));
  }

  Payload answer(Time at, Payload orders) {
    if (orders.empty()) return {};
    catch_up();
    Payload answer = obey(at, std::move(orders));
    next_event_ = half_.next_event();
    return carried(std::move(answer));
  }

  void put_off(Time at, Payload orders) {
    if (!orders.empty()) waiting_.emplace_back(at, std::move(orders));
  }

  [[nodiscard]] Time next_event() const { return next_event_; }
  [[nodiscard]] Payload summary() const { return carried(half_.summary()); }

 private:
  [[nodiscard]] Payload carried(Payload message) const {
    if (deployment_.intercept && !message.empty()) deployment_.intercept(message);
    return message;
  }

  Payload obey(Time at, Payload orders) {
    if (std::exchange(observed_, at) != at)
      expect(half_.observe(at, {}).empty(), "a site spoke before its next event");
    return half_.answer(carried(std::move(orders)));
  }

  void catch_up() {
    for (auto& [at, orders] : std::exchange(waiting_, {}))
      expect(obey(at, std::move(orders)).empty(), "a site answered the last orders of a tick");
  }

  const Deployment& deployment_;
  std::vector<std::string> names_;
  SiteHalf half_;
  Records batch_;
  std::optional<Time> observed_;
  Time next_event_ = never;
  std::vector<std::pair<Time, Payload>> waiting_;
};

Time tick_of(Time time, Time every) { return time - (time % every + every) % every + every; }

/// One set of halves, which start at the record `first`.
class Halves {
 public:
  Halves(const RuleSet& rules, const Records& records, std::size_t first, const EngineOptions& options,
         const Deployment& deployment, AlertHandler sink, const std::optional<SavedAlerts>& saved)
      : records_(records),
        every_(rules.every.length),
        next_(first),
        coordinator_(rules, options, origin(), site_names(deployment.sites), std::move(sink), saved) {
    while (sites_.size() < deployment.sites) sites_.emplace_back(rules, options, origin(), deployment);
  }

  /// The next that must be run.
  [[nodiscard]] Time next_tick() const {
    Time event = coordinator_.next_event();
    for (const LazySite& site : sites_) event = std::min(event, site.next_event());
    const Time next = next_ < records_.size() ? tick_of(records_.time[next_], every_) : never;
    if (!last_ || event == never) return next;
    return std::min(next, std::max(tick_of(event - 1, every_), *last_ + every_));
  }

  void run(Time at) {
    last_ = at;
    for (; next_ < records_.size() && records_.time[next_] < at; ++next_)
      sites_[records_.node[next_] % sites_.size()].add(records_, next_);
    std::vector<Payload> messages(sites_.size());
    for (std::size_t site = 0; site < sites_.size(); ++site) messages[site] = sites_[site].report(at);
    CoordinatorHalf::Round round = coordinator_.step(at, messages);
    for (; !round.decided; round = coordinator_.step(at, messages)) {
      for (std::size_t site = 0; site < sites_.size(); ++site)
        messages[site] = sites_[site].answer(at, std::move(round.orders[site]));
    }
    for (std::size_t site = 0; site < sites_.size(); ++site)
      sites_[site].put_off(at, std::move(round.orders[site]));
  }

  void replay(Time last) {
    while (next_tick() < last) run(next_tick());
    run(last);
    coordinator_.resume(last);
  }

  [[nodiscard]] SavedAlerts states() const { return coordinator_.states(); }

  EngineStats stats() {
    for (std::uint32_t site = 0; site < sites_.size(); ++site)
      coordinator_.take_summary(site, sites_[site].summary());
    return coordinator_.stats();
  }

 private:
  [[nodiscard]] Time origin() const { return tick_of(records_.time.front(), every_) - every_; }

  static std::vector<std::string> site_names(std::uint32_t sites) {
    std::vector<std::string> names;
    while (names.size() < sites) names.push_back("site" + std::to_string(names.size()));
    return names;
  }

  const Records& records_;
  Time every_;
  std::size_t next_;
  std::optional<Time> last_;
  CoordinatorHalf coordinator_;
  std::deque<LazySite> sites_;
};

/// The first record that a window may hold at the tick `at`.
std::size_t first_needed(const RuleSet& rules, const Records& records, Time at) {
  Time reach = 0;
  for (const Rule& rule : rules.rules) {
    if (rule.window.in_records()) return 0;
    reach = std::max(reach, rule.window.length + (rule.unless_before ? rule.unless_before->window : 0));
  }
  return std::lower_bound(records.time.begin(), records.time.end(), at - reach) - records.time.begin();
}

}  // namespace

Outcome run_apart(const RuleSet& rules, const Records& records, EngineOptions options,
                  const Deployment& deployment) {
  Outcome outcome;
  if (!options.spelling)
    options.spelling = [&](std::uint32_t word) -> std::string_view { return rules.schema.keywords.at(word); };
  const auto sink = [&](const Alert& alert) { outcome.alerts.push_back(line_of(alert)); };
  auto halves = std::make_unique<Halves>(rules, records, 0, options, deployment, sink, std::nullopt);
  const Time last = tick_of(records.time.back(), rules.every.length);
  for (std::uint32_t count = 1; halves->next_tick() <= last; ++count) {
    const Time at = halves->next_tick();
    halves->run(at);
    if (deployment.restart_every == 0 || count % deployment.restart_every != 0) continue;
    halves = std::make_unique<Halves>(rules, records, first_needed(rules, records, at), options, deployment,
                                      sink, halves->states());
    halves->replay(at);
  }
  outcome.stats = halves->stats();
  return outcome;
}

}  // namespace cbmon::testing
