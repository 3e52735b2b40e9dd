#include "host/benchmark/figures.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/pairs/bank.hpp"

namespace cbmon {
namespace {

/// The least value that this share of the values does not exceed.
double quantile(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  std::sort(values.begin(), values.end());
  return values[static_cast<std::size_t>(
                    std::max(1.0, std::ceil(share * static_cast<double>(values.size())))) -
                1];
}

double rate(std::uint64_t count, double seconds) {
  return seconds > 0 ? static_cast<double>(count) / seconds : 0;
}

std::vector<double> record_rates(const Point& point) {
  std::vector<double> rates;
  rates.reserve(point.repeats.size());
  for (const Timed& repeat : point.repeats) rates.push_back(rate(repeat.records, repeat.seconds));
  return rates;
}

}  // namespace

Figures::Figures(const Sweep& sweep, const Point& point) {
  for (const Timed& repeat : point.repeats) total += repeat;
  const std::vector<double> rates = record_rates(point);
  records_a_second = quantile(rates, 0.5);
  slowest = quantile(rates, 0);
  fastest = quantile(rates, 1);
  updates_a_second = rate(total.work.updates, total.seconds);
  checks_a_second = rate(total.work.checks, total.seconds);
  sweep_checks_a_second = rate(total.work.checks, total.work.check_seconds);
  median_tick = quantile(total.tick_seconds, 0.5);
  p99_tick = quantile(total.tick_seconds, 0.99);
  sync_share = rate(total.work.syncs, static_cast<double>(point.conditions * total.tick_seconds.size()));

  for (const Machine& machine : sweep.machines) {
    if (machine.backend != point.ran_on || point.function != pairs_function || total.work.checks == 0)
      continue;
    bandwidth_share = sweep_checks_a_second * pair_check_bytes / machine.copy_bytes_a_second;
  }
  for (const Point& other : sweep.points) {
    const bool same_job = other.function == point.function && other.nodes == point.nodes &&
                          other.conditions == point.conditions;
    if (!same_job || point.ran_on != Backend::cuda || other.backend != Backend::cpu || !other.refusal.empty())
      continue;
    over_cpu = records_a_second / quantile(record_rates(other), 0.5);
  }
}

}  // namespace cbmon
