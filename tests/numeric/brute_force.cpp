#include "tests/numeric/brute_force.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

namespace cbmon::testing {
namespace {

using Real = long double;
using Vector = std::vector<Real>;
constexpr Time second = 1'000'000'000;
constexpr int x = 0;
constexpr int y = 1;
constexpr int z = 2;

Real average(const Samples& samples, const std::function<Real(const Sample&)>& of) {
  Real sum = 0;
  for (const Sample& sample : samples) sum += of(sample);
  return sum / static_cast<Real>(samples.size());
}

// Every reading has at most nine decimals, so in billionths the sum is exact, and a mean of 0 is 0.
Real mean(const Samples& s, int i) {
  return average(s, [&](const Sample& r) { return std::round(r.xyz[i] * 1e9); }) / 1e9L;
}

// About the first record, so that constant data gives exactly 0.
Real covariance(const Samples& s, int i, int j) {
  const auto from_first = [&](const Sample& r, int field) { return Real{r.xyz[field]} - s[0].xyz[field]; };
  return average(s, [&](const Sample& r) { return from_first(r, i) * from_first(r, j); }) -
         average(s, [&](const Sample& r) { return from_first(r, i); }) *
             average(s, [&](const Sample& r) { return from_first(r, j); });
}

Real correlation(const Samples& s, int i, int j) {
  return covariance(s, i, j) / std::sqrt(covariance(s, i, i) * covariance(s, j, j));
}

Real first_component(const Samples& s, int i, int j) {
  const Real a = covariance(s, i, i);
  const Real b = covariance(s, j, j);
  return 0.5L + std::hypot((a - b) / 2, covariance(s, i, j)) / (a + b);
}

Real share(const Samples& s, int word) {
  return average(s, [&](const Sample& r) { return r.words >> word & 1; });
}

Vector terms(const Samples& s, const std::vector<int>& words, bool left) {
  Vector shares;
  for (const int word : words) {
    shares.push_back(average(s, [&](const Sample& r) { return r.left == left ? r.words >> word & 1 : 0; }));
  }
  return shares;
}

Real dot(const Vector& u, const Vector& v) {
  Real sum = 0;
  for (std::size_t i = 0; i < u.size(); ++i) sum += u[i] * v[i];
  return sum;
}

Real cosine(const Vector& u, const Vector& v) { return dot(u, v) / std::sqrt(dot(u, u) * dot(v, v)); }

std::vector<KnownFunction> functions_of_fields() {
  using S = const Samples&;
  return {
      {"mean(x)", "x", 1, 3, [](S s) { return mean(s, x); }},
      {"variance(x)", "x", 0.01, 1, [](S s) { return covariance(s, x, x); }},
      {"correlation(x, y)", "xy", -0.8, 0.8, [](S s) { return correlation(s, x, y); }},
      {"correlation(y, z)", "yz", -0.5, 0.5, [](S s) { return correlation(s, y, z); }},
      {"inner_product([x, y], [z, x])", "xyz", 1, 6,
       [](S s) { return mean(s, x) * mean(s, z) + mean(s, y) * mean(s, x); }},
      {"cosine([x, y], [y, z])", "xyz", 0.5, 0.99,
       [](S s) {
         return cosine({mean(s, x), mean(s, y)}, {mean(s, y), mean(s, z)});
       }},
      {"pca_score([x, y], 1)", "xy", 0.6, 0.99, [](S s) { return first_component(s, x, y); }},
      {"mean(x)^2 + 10*sin(mean(x))", "x", 9, 13,
       [](S s) { return mean(s, x) * mean(s, x) + 10 * std::sin(mean(s, x)); }},
      {"log(mean(y)) * mean(x) - mean(x * z)", "xyz", -4, 0,
       [](S s) {
         return std::log(mean(s, y)) * mean(s, x) -
                average(s, [](const Sample& r) { return Real{r.xyz[x]} * r.xyz[z]; });
       }},
      {"max(interpolate(mean(x), [1, 2, 3], [0, 10, 50]), 20 * abs(mean(y)))", "xy", 5, 40,
       [](S s) {
         const Real v = std::clamp(mean(s, x), 1.0L, 3.0L);
         return std::max(v < 2 ? 10 * (v - 1) : 10 + 40 * (v - 2), 20 * std::abs(mean(s, y)));
       }},
      {"mean(sqrt(y))", "y", 0.5, 1.3,
       [](S s) { return average(s, [](const Sample& r) { return std::sqrt(r.xyz[y]); }); }},
      {"sqrt(variance(x)) / mean(y)", "xy", 0.1, 1,
       [](S s) { return std::sqrt(covariance(s, x, x)) / mean(s, y); }},
  };
}

std::vector<KnownFunction> functions_of_text() {
  using S = const Samples&;
  const std::string left = R"(terms("terms.txt", side == "left"))";
  const std::string right = R"(terms("terms.txt", side != "left"))";
  const std::string other = R"(terms("other_terms.txt", side != "left"))";
  const std::vector<int> words{0, 1, 2, 3, 4};
  return {
      {R"(share("k0") / share("k3"))", "", 0.3, 3, [](S s) { return share(s, 0) / share(s, 3); }},
      {"cosine(" + left + ", " + right + ")", "", 0.4, 0.95,
       [=](S s) { return cosine(terms(s, words, true), terms(s, words, false)); }},
      {"inner_product(" + left + ", " + other + ")", "", 0.05, 0.16,
       [=](S s) {
         return dot(terms(s, words, true), terms(s, {5, 1, 3, 2, 0}, false));
       }},
      {"mean(x) * cosine(" + left + ", " + right + ")", "x", 0.5, 2.5,
       [=](S s) { return mean(s, x) * cosine(terms(s, words, true), terms(s, words, false)); }},
      {R"(inner_product([x, y], terms("two_terms.txt", side == "left")))", "xy", 0.1, 0.8,
       [](S s) {
         return dot({mean(s, x), mean(s, y)}, terms(s, {4, 5}, true));
       }},
  };
}

// The first `seen` samples have arrived by the tick.
Samples window_of(const RuleSet& rules, const Rule& rule, const KnownFunction& function,
                  const Samples& samples, std::size_t seen, Time at) {
  Samples window;
  std::map<std::uint32_t, std::int64_t> places;
  for (std::size_t i = seen; i-- > 0;) {
    const Sample& sample = samples[i];
    if (rule.where && !sample.english) continue;
    const Time age = at - sample.second * second;
    if (!rule.window.in_records() && age > rule.window.length) break;
    if (rule.window.in_records() && ++places[sample.node] > rule.window.length) continue;
    if (rule.window.in_records() && rules.max_age && age > *rules.max_age) break;
    if (std::ranges::none_of(function.fields,
                             [&](char field) { return std::isnan(sample.xyz[field - 'x']); })) {
      window.push_back(sample);
    }
  }
  return window;
}

struct Watch {
  bool firing = false;
  std::optional<Time> holding_since;
  std::optional<Time> failing_since;

  bool changes(const Rule& rule, std::optional<double> value, Time at) {
    const double level = firing && rule.clear ? rule.clear->value : rule.threshold.value;
    const bool upward =
        rule.comparison == Comparison::greater || rule.comparison == Comparison::greater_equal;
    const bool holds = value && (upward ? *value > level : *value < level);
    (holds ? failing_since : holding_since).reset();
    std::optional<Time>& since = holds ? holding_since : failing_since;
    if (!since) since = at;
    if (holds == firing || at - *since < (holds ? rule.pending_for : rule.keep_firing_for)) return false;
    firing = holds;
    return true;
  }
};

// Pairs of a tick and the number of samples that it sees.
std::vector<std::pair<Time, std::size_t>> ticks_of(Extent every, const Samples& samples) {
  std::vector<std::pair<Time, std::size_t>> ticks;
  Time at = every.in_records() ? 0 : samples[0].second * second / every.length * every.length;
  for (std::size_t seen = 0; seen < samples.size();) {
    at += every.length;
    if (every.in_records()) seen = at = std::min(at, static_cast<Time>(samples.size()));
    while (!every.in_records() && seen < samples.size() && samples[seen].second * second < at) ++seen;
    ticks.emplace_back(at, seen);
  }
  return ticks;
}

}  // namespace

const std::vector<KnownFunction>& known_functions() {
  static const std::vector<KnownFunction> functions = [] {
    std::vector<KnownFunction> all = functions_of_fields();
    std::ranges::copy(functions_of_text(), std::back_inserter(all));
    return all;
  }();
  return functions;
}

std::vector<Alert> brute_force(const RuleSet& rules, const Samples& samples) {
  std::vector<Alert> alerts;
  std::vector<Watch> watches(rules.rules.size());
  for (const auto& [at, seen] : ticks_of(rules.every, samples)) {
    for (std::size_t index = 0; index < rules.rules.size(); ++index) {
      const Rule& rule = rules.rules[index];
      const std::string subject = rule.text.substr(0, rule.text.find_first_of("<>") - 1);
      const KnownFunction& function = *std::ranges::find(known_functions(), subject, &KnownFunction::text);
      const Samples window = window_of(rules, rule, function, samples, seen, at);
      Alert alert;
      if (window.size() >= rule.min_count) alert.value = static_cast<double>(function.value(window));
      if (alert.value && !std::isfinite(*alert.value)) alert.value.reset();
      if (!watches[index].changes(rule, alert.value, at)) continue;
      alert.tick = at;
      alert.rule = index;
      alert.firing = watches[index].firing;
      alert.records = window.size();
      alerts.push_back(alert);
    }
  }
  return alerts;
}

}  // namespace cbmon::testing
