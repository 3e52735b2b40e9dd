#include "host/functions/digit_batch.hpp"

#include <algorithm>
#include <cmath>

#include "host/arithmetic/decimal.hpp"
#include "host/functions/evaluate.hpp"

namespace cbmon::numeric {
namespace {

// A decimal as `amount` times the worth of the digit at `place`. It spans at most three digits.
struct Placed {
  Limb amount = 0;
  Places places;
};

Placed place(Decimal decimal) {
  if (decimal.digits == 0) return {};
  const int exponent = decimal.exponent + digit_fraction;
  const int spare = (exponent % digit_decimals + digit_decimals) % digit_decimals;
  Placed placed{decimal.digits, {(exponent - spare) / digit_decimals, 1}};
  for (int i = 0; i < spare; ++i) placed.amount *= 10;
  const Limb magnitude = placed.amount < 0 ? -placed.amount : placed.amount;
  for (Limb limit = digit_base; magnitude >= limit; limit *= digit_base) ++placed.places.count;
  return placed;
}

}  // namespace

DigitBatch::DigitBatch(const Layout& layout) : layout_(&layout), columns_(layout.columns().size()) {
  for (std::size_t presence = 0; presence < layout.presences().size(); ++presence) {
    for (const std::uint32_t field : layout.presences()[presence])
      presences_of_field_[field].push_back(presence);
  }
  for (std::uint32_t slot = 0; slot < layout.moments().size(); ++slot) {
    const Column& column = layout.columns()[layout.moments()[slot].b];
    const Expression& formula = column.formula;
    if (!column.of_keyword()) {
      plane_moments_.push_back(slot);
    } else if (formula.op == Expression::Op::terms) {
      keyword_moments_.push_back({formula.keywords[0], formula.index, slot});
    } else {
      keyword_moments_.push_back({formula.index, std::nullopt, slot});
    }
  }
  std::ranges::sort(keyword_moments_, {}, &KeywordMoment::keyword);
}

void DigitBatch::load(const Records& records, std::span<const std::uint32_t> chosen) {
  size_ = chosen.size();
  planes_ = 0;
  if (size_ == 0) return;
  values_.resize(size_);
  mark_present(records, chosen);
  if (has_keywords()) find_keywords(records, chosen);
  std::fill_n(next_planes(1), size_, digit_of_one);
  columns_[0] = {planes_++, {0, 1}};
  Places places = columns_[0].places;
  for (std::size_t i = 1; i < columns_.size(); ++i) {
    if (layout_->columns()[i].of_keyword()) continue;
    read_column(layout_->columns()[i], records, chosen);
    columns_[i] = split_column();
    places = hull(places, columns_[i].places);
  }
  limbs_ = {2 * places.low, 2 * places.count - 1};
}

void DigitBatch::mark_present(const Records& records, std::span<const std::uint32_t> chosen) {
  const std::size_t size = size_;
  present_.assign(layout_->presences().size() * size, -1);
  has_field_.resize(size);
  std::int8_t* has_field = has_field_.data();
  for (const auto& [field, presences] : presences_of_field_) {
    const double* values = records.values.data() + field;
    const std::size_t width = records.value_width;
    for (std::size_t i = 0; i < size; ++i) has_field[i] = std::isnan(values[chosen[i] * width]) ? 0 : -1;
    for (const std::size_t presence : presences) {
      std::int8_t* present = present_.data() + presence * size;
      for (std::size_t i = 0; i < size; ++i) present[i] = static_cast<std::int8_t>(present[i] & has_field[i]);
    }
  }
}

void DigitBatch::find_keywords(const Records& records, std::span<const std::uint32_t> chosen) {
  hits_.clear();
  hit_start_.assign(1, 0);
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    for (const std::uint32_t keyword : records.words_of(chosen[i])) {
      auto moment = std::ranges::lower_bound(keyword_moments_, keyword, {}, &KeywordMoment::keyword);
      for (; moment != keyword_moments_.end() && moment->keyword == keyword; ++moment) {
        const bool passes = !moment->test || records.passed(chosen[i], *moment->test);
        if (passes && present(layout_->moments()[moment->slot].presence, i)) hits_.push_back(moment->slot);
      }
    }
    hit_start_.push_back(hits_.size());
  }
}

void DigitBatch::read_column(const Column& column, const Records& records,
                             std::span<const std::uint32_t> chosen) {
  const Expression& formula = column.formula;
  if (formula.op == Expression::Op::field) {
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      const double value = records.values_of(chosen[i])[formula.index];
      values_[i] = std::isnan(value) ? 0 : value;
    }
  } else {
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      const double value = evaluate_at(formula, records.values_of(chosen[i]));
      const bool failed = std::isnan(value);
      values_[i] = column.failures ? (failed ? 1 : 0) : (failed ? 0 : value);
    }
  }
}

// Most readings are a whole number of millionths below a million, and that is one digit.
ColumnDigits DigitBatch::split_column() {
  std::int64_t* digits = next_planes(1);
  for (const double value : values_) {
    const std::optional<std::int64_t> digit = short_digits_at(value, -digit_fraction);
    if (!digit || std::abs(*digit) >= digit_base) return split_long_column();
    *digits++ = *digit;
  }
  return {planes_++, {0, 1}};
}

ColumnDigits DigitBatch::split_long_column() {
  std::vector<Placed> readings(size_);
  Places places;
  for (std::size_t i = 0; i < size_; ++i) {
    readings[i] = place(shortest_decimal(values_[i]));
    places = hull(places, readings[i].places);
  }
  std::int64_t* digits = next_planes(places.count);
  std::fill_n(digits, places.count * size_, 0);
  for (std::size_t i = 0; i < size_; ++i) {
    Limb rest = readings[i].amount;
    for (int at = readings[i].places.low; at < readings[i].places.end(); ++at) {
      const Limb higher = rest / digit_base;
      digits[(at - places.low) * size_ + i] = static_cast<std::int64_t>(rest - higher * digit_base);
      rest = higher;
    }
  }
  const ColumnDigits column{planes_, places};
  planes_ += places.count;
  return column;
}

std::int64_t* DigitBatch::next_planes(int count) {
  if (const std::size_t needed = (planes_ + count) * size_; digits_.size() < needed) digits_.resize(needed);
  return digits_.data() + planes_ * size_;
}

void DigitBatch::add_to(Sums& sums, std::size_t first, std::size_t last, int sign) const {
  if (first == last) return;
  sums.widen(limbs_);
  const DigitsView view{digits_.data(), present_.data(), columns_.data(), size_};
  const std::vector<Moment>& moments = layout_->moments();
  for (const std::uint32_t slot : plane_moments_) {
    sum_moment(view, moments[slot], first, last,
               [&](int limb, Limb amount) { sums.plane(limb)[slot] += sign < 0 ? -amount : amount; });
  }
  if (has_keywords()) add_keywords_to(sums, first, last, sign);
}

void DigitBatch::add_keywords_to(Sums& sums, std::size_t first, std::size_t last, int sign) const {
  if (first == last) return;
  sums.widen({0, 1});
  Limb* amounts = sums.plane(0);
  for (std::size_t i = hit_start_[first]; i < hit_start_[last]; ++i)
    amounts[hits_[i]] += sign * digit_of_one * digit_of_one;
}

}  // namespace cbmon::numeric
