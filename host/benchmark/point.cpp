#include "host/benchmark/point.hpp"

#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <stdexcept>

#include "kernels/probe.hpp"

namespace cbmon {
namespace {

/// A figure that grows by what is allocated in a back end's memory.
std::int64_t memory_gauge(Backend backend) {
  if (backend == Backend::cuda) return -static_cast<std::int64_t>(describe(backend).memory_bytes);
  malloc_trim(0);
  std::int64_t size = 0;
  std::int64_t resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

/// Ends a trial, and notes in the point what it was and how much memory that freed.
void dismantle(std::unique_ptr<Trial>& trial, Point& point) {
  const EngineStats stats = trial->stats();
  point.nodes = static_cast<std::uint32_t>(stats.nodes);
  point.conditions = stats.conditions;
  point.ran_on = stats.backend;
  const std::int64_t before = memory_gauge(point.ran_on);
  trial.reset();
  point.memory_bytes = std::max<std::int64_t>(before - memory_gauge(point.ran_on), 0);
}

void require_same_alerts(const Trial& trial, const Trial& central, Backend backend) {
  if (trial.firing() == central.firing() && trial.digest() == central.digest()) return;
  throw std::runtime_error(
      fmt::format("the {} back end's alerts differ from a central computation", name_of(backend)));
}

void require_same_traffic(const std::vector<Point>& points) {
  for (const Point& point : points) {
    const auto same = [](const Timed& x, const Timed& y) {
      return x.messages == y.messages && x.bytes == y.bytes;
    };
    if (std::equal(point.repeats.begin(), point.repeats.end(), points.front().repeats.begin(), same))
      continue;
    throw std::runtime_error(fmt::format("the {} and {} back ends sent different messages",
                                         name_of(points.front().backend), name_of(point.backend)));
  }
}

std::vector<Point> empty_points(const PointSettings& settings) {
  std::vector<Point> points(settings.backends.size());
  for (std::size_t i = 0; i < points.size(); ++i) points[i].backend = settings.backends[i];
  return points;
}

}  // namespace

std::vector<Point> measure(const Workload& workload, const PointSettings& settings) {
  Trial central(workload.rules, {Backend::cpu, Protocol::forward, 1});
  std::vector<std::unique_ptr<Trial>> trials;
  for (const Backend backend : settings.backends) {
    EngineOptions options{backend, settings.protocol};
    options.warm_up_until = Workload::window_ticks * Workload::tick_length;
    trials.push_back(std::make_unique<Trial>(workload.rules, options));
  }

  // A tick runs when the first record of the next one arrives.
  Records records;
  Time time = 0;
  const auto run_ticks = [&](std::size_t count) {
    for (; count > 0; --count, time += Workload::tick_length) {
      workload.next(records);
      std::fill(records.time.begin(), records.time.end(), time);
      central.push(records);
      for (const auto& trial : trials) trial->push(records);
    }
  };
  const auto verify = [&] {
    for (std::size_t i = 0; i < trials.size(); ++i)
      require_same_alerts(*trials[i], central, settings.backends[i]);
  };

  run_ticks(Workload::window_ticks + 1);
  central.forget_alerts();
  for (const auto& trial : trials) trial->forget_alerts();
  run_ticks(verified_ticks);
  verify();
  for (const auto& trial : trials) trial->take();

  std::vector<Point> points = empty_points(settings);
  for (unsigned repeat = 0; repeat < settings.repeats; ++repeat) {
    run_ticks(workload.ticks_a_repeat);
    verify();
    for (std::size_t i = 0; i < trials.size(); ++i) points[i].repeats.push_back(trials[i]->take());
  }
  for (std::size_t i = 0; i < trials.size(); ++i) dismantle(trials[i], points[i]);
  require_same_traffic(points);
  return points;
}

std::vector<Point> measure(const RuleSet& rules, const LoadedInput& input, std::uint32_t deal_nodes,
                           const PointSettings& settings) {
  const auto run = [&](Backend backend, Protocol protocol) {
    auto trial =
        std::make_unique<Trial>(rules, EngineOptions{backend, protocol, deal_nodes, false, input.spelling});
    for (const Records& records : input.batches) trial->push(records);
    trial->finish();
    return trial;
  };
  const std::unique_ptr<Trial> central = run(Backend::cpu, Protocol::forward);
  std::vector<Point> points = empty_points(settings);
  for (Point& point : points) {
    for (unsigned pass = 0; pass <= settings.repeats; ++pass) {
      std::unique_ptr<Trial> trial = run(point.backend, settings.protocol);
      require_same_alerts(*trial, *central, point.backend);
      if (pass != 0) point.repeats.push_back(trial->take());
      dismantle(trial, point);
    }
  }
  require_same_traffic(points);
  return points;
}

}  // namespace cbmon
