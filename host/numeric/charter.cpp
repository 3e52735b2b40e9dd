#include "host/numeric/charter.hpp"

#include <algorithm>

#include "host/numeric/encoding.hpp"
#include "host/wire/small_codes.hpp"

namespace cbmon::numeric {
namespace {

constexpr int goal_bits = 2;

}  // namespace

std::shared_ptr<const Charter> Charter::draw_up(const Ensemble& ensemble, std::uint32_t first,
                                                std::span<const Goal> goals, const Pool& pool, double lent,
                                                std::uint32_t nodes) {
  Charter charter(ensemble, goals, pool, lent, nodes);
  if (!charter.build_zones(first)) return nullptr;
  // The zones about the exact sums tell cheaply which roundings are worth the building of their own.
  const std::vector<ZoneArrays> exact_zones = charter.zones_;
  const auto rest_is_ample = [&] { return charter.phi_of_rest({}, nodes) < -0.75 * (1 - lent); };
  const auto reference_is_near = [&] { return std::abs(charter.phi(charter.test_point(1, {})) + 1) < 0.25; };
  for (const int digits : {1, 2, 3, 4, 5, 6, 8, 11, 17}) {
    charter.round_reference(digits);
    if (!rest_is_ample() || !reference_is_near()) continue;
    if (charter.build_zones(first) && rest_is_ample()) return std::make_shared<Charter>(std::move(charter));
    charter.zones_ = exact_zones;
  }
  return nullptr;
}

Charter::Charter(const Ensemble& ensemble, std::span<const Goal> goals, const Pool& pool, double lent,
                 std::uint32_t nodes)
    : ensemble_(&ensemble), goals_(goals.begin(), goals.end()), nodes_(nodes), share_(lent / nodes) {
  for (std::size_t slot = 0; slot < ensemble.layout().size(); ++slot) {
    pooled_.push_back(pool.sums().rounded(slot));
    reference_.push_back(pooled_.back().value);
  }
  reference_[ensemble.layout().one_slot()] = 1;
  for (const auto [counter, count] : pool.counts()) counts_.push_back({counter, count});
}

bool Charter::build_zones(std::uint32_t first) {
  zones_.clear();
  if (!std::ranges::all_of(reference_, [](double sum) { return std::isfinite(sum); })) return false;
  std::vector<double> own;
  for (std::size_t i = 0; i < goals_.size(); ++i) {
    const std::span<const std::uint32_t> slots = ensemble_->layout().slots(first + i);
    own.clear();
    for (const std::uint32_t slot : slots) own.push_back(reference_[slot]);
    const auto zone = ensemble_->rules()[first + i].function.zone(own, goals_[i].bound, goals_[i].holds);
    if (!zone) return false;
    zones_.push_back(zone->arrays());
    for (ZoneEntry& entry : zones_.back().entries) entry.coordinate = slots[entry.coordinate];
  }
  return true;
}

void Charter::round_reference(int digits) {
  for (std::size_t slot = 0; slot < ensemble_->layout().moments().size(); ++slot) {
    reference_[slot] = to_double(rounded_decimal(pooled_[slot].value, digits));
  }
}

// The number of nodes, or 0 for no charter. Then two bits a goal, the moments as if they were one field's
// readings, and the term counts.
template <class Out>
void Charter::encode(Out& out, const Charter* charter) {
  if (charter == nullptr) return out.put(0U);
  out.put(charter->nodes_);
  put_small_codes<goal_bits>(out, charter->goals_.size(), [&](std::size_t i) {
    return (charter->goals_[i].holds ? 1U : 0U) + (charter->goals_[i].firing ? 2U : 0U);
  });
  Decimal last;
  for (std::size_t slot = 0; slot < charter->ensemble_->layout().moments().size(); ++slot) {
    put_reading(out, charter->reference_[slot], last);
  }
  if (charter->ensemble_->counters() != 0) {
    std::vector<Count> counts;
    for (const auto [counter, count] : charter->counts_) counts.push_back({counter, count});
    put_counts(out, counts, Signs::positive);
  }
}

void Charter::put(ByteWriter& out, const Charter* charter) { encode(out, charter); }

void Charter::put(ByteCounter& out, const Charter* charter) { encode(out, charter); }

std::shared_ptr<const Charter> Charter::get(ByteReader& in, const Ensemble& ensemble, std::uint32_t first,
                                            std::size_t conditions, double lent) {
  const std::uint32_t nodes = in.get_below(UINT32_MAX);
  if (nodes == 0) return nullptr;
  std::vector<Goal> goals;
  get_small_codes<goal_bits>(in, conditions, [&](std::size_t i, std::uint32_t code) {
    goals.push_back(goal_of(*ensemble.rules()[first + i].rule, code % 2 != 0, code / 2 != 0));
  });
  std::vector<double> moments(ensemble.layout().moments().size());
  Decimal last;
  for (double& moment : moments) moment = get_reading(in, last);
  Tally terms;
  if (ensemble.counters() != 0) get_counts(in, ensemble.counters(), Signs::positive, terms.counts);

  Pool pool(ensemble);  // which works out the products of the term vectors as the coordinator's did
  pool.add(terms);
  Charter charter(ensemble, goals, pool, lent, nodes);
  std::ranges::copy(moments, charter.reference_.begin());
  expect(charter.build_zones(first), "a reference has no zone");
  return std::make_shared<Charter>(std::move(charter));
}

std::vector<Rounded> Charter::test_point(double share, const Tally& drift) const {
  const Layout& layout = ensemble_->layout();
  std::vector<Rounded> point(layout.size());
  for (std::size_t slot = 0; slot < layout.moments().size(); ++slot) {
    point[slot] = sum_at_test_point(share, reference_[slot], drift.moments.rounded(slot));
  }
  point[layout.one_slot()] = {share, share};

  const auto at_reference = [&](std::uint32_t counter) -> std::int64_t {
    const auto found = std::ranges::lower_bound(counts_, counter, {}, &TermAmount::counter);
    return found != counts_.end() && found->counter == counter ? found->amount : 0;
  };
  std::vector<Limb> grams(layout.terms().size() * gram_size);
  Count previous;
  for (const Count count : drift.counts) {
    const std::uint32_t x = count.counter & ~1U;
    change_gram(&grams[pair_of_counter(ensemble_->pair_ends().data(), x) * gram_size], count.counter,
                count.change, {previous.counter == x ? previous.change : 0, 0},
                {at_reference(x), at_reference(x + 1)});
    previous = count;
  }
  for (std::uint32_t i = 0; i < grams.size(); ++i) {
    const std::size_t slot = layout.gram_slot(0) + i;
    point[slot] = gram_at_test_point(i % gram_size, share, reference_[slot], &grams[i - i % gram_size]);
  }
  return point;
}

double Charter::phi(const std::vector<Rounded>& point) const {
  double greatest = -HUGE_VAL;
  for (const ZoneArrays& zone : zones_) greatest = std::max(greatest, zone_phi(zone.view(), point.data()));
  return greatest;
}

double Charter::phi_of_node(const Tally& drift, double stretch) const {
  return stretch * phi(test_point(share_ / stretch, drift));
}

std::vector<Rounded> Charter::rest(const Tally& news, std::uint32_t holders) const {
  std::vector<Rounded> point = test_point(1 - share_ * holders, news);
  for (std::size_t slot = 0; slot < ensemble_->layout().moments().size(); ++slot) {
    point[slot].value += pooled_[slot].value - reference_[slot];
    point[slot].size += pooled_[slot].size;
  }
  return point;
}

}  // namespace cbmon::numeric
