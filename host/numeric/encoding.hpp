#pragma once

// How readings and sums travel. Nothing is rounded, and short decimals take few bytes.

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>

#include "host/arithmetic/decimal.hpp"
#include "host/core/records.hpp"
#include "host/numeric/feed.hpp"
#include "host/numeric/tally.hpp"
#include "host/wire/encoding.hpp"

namespace cbmon::numeric {

/// The first number of a reading: one of these, or `first_difference` plus the zigzag of a difference.
enum ReadingCode : std::uint8_t { missing_reading, whole_reading, first_difference };

/// What both ends do after a difference. Two readings in a row with two digits to spare show that the
/// exponent is left over from an unusually fine one.
inline void move_to(Decimal& last, std::int64_t digits) {
  const bool coarser = std::abs(digits - last.digits) >= 100 && last.exponent <= -2 && digits % 100 == 0 &&
                       last.digits % 100 == 0 && digits != 0 && last.digits != 0;
  last = coarser ? Decimal{digits / 100, last.exponent + 2} : Decimal{digits, last.exponent};
}

template <class Out>
void put_whole(Out& out, Decimal reading) {
  out.put(zigzag(std::int64_t{reading.exponent}));
  out.put(zigzag(reading.digits));
}

Decimal get_whole(ByteReader& in);

/// A reading as the difference of its digits from those of the one before, at the same exponent. Where that
/// is not possible or is longer, it is `whole_reading`, its exponent and its digits.
template <class Out>
[[gnu::noinline]] void put_decimal(Out& out, Decimal reading, Decimal& last) {
  const std::uint64_t exponent = zigzag(std::int64_t{reading.exponent});
  if (const std::optional<std::int64_t> digits = digits_at(reading, last.exponent)) {
    const std::uint64_t code = first_difference + zigzag(*digits - last.digits);
    if (varint_size(code) <= 1 + varint_size(exponent) + varint_size(zigzag(reading.digits))) {
      move_to(last, *digits);
      return out.put(code);
    }
  }
  out.put(std::uint32_t{whole_reading});
  put_whole(out, reading);
  last = reading;
}

/// The same for a double, which is NaN if the reading is missing.
template <class Out>
inline void put_reading(Out& out, double reading, Decimal& last) {
  constexpr std::uint64_t three_bytes = 1 << 21;  // a whole reading is never shorter
  if (const std::optional<std::int64_t> digits = short_digits_at(reading, last.exponent)) {
    if (const std::uint64_t code = first_difference + zigzag(*digits - last.digits); code < three_bytes) {
      move_to(last, *digits);
      return out.put(static_cast<std::uint32_t>(code));
    }
  }
  if (std::isnan(reading)) return out.put(std::uint32_t{missing_reading});
  put_decimal(out, shortest_decimal(reading), last);
}

/// What the rules read of one record. `last` has the previous reading of each field. The keywords come after
/// their number, which shares its integer with the first few tests' bits.
template <class Out>
inline void put_record(Out& out, const Inputs& inputs, const Records& records, std::size_t record,
                       Decimal* last) {
  const double* values = records.values_of(record).data();
  for (const std::uint32_t field : inputs.fields) put_reading(out, values[field], *last++);
  if (inputs.keywords.empty()) return;
  const std::span<const std::uint32_t> keywords = records.words_of(record);
  std::uint64_t head = keywords.size();
  for (std::size_t i = 0; i < inputs.tests.size(); ++i) {
    if (i % 32 == 31) out.put(std::exchange(head, 0));
    head = 2 * head + (records.passed(record, inputs.tests[i]) ? 1 : 0);
  }
  out.put(head);
  std::uint32_t next = 0;
  for (const std::uint32_t keyword : keywords) out.put(keyword - std::exchange(next, keyword + 1));
}

/// Reads one, which is NaN or finite.
double get_reading(ByteReader& in, Decimal& last);

/// Appends so many as records of `node`, with nothing in the columns that the rules do not read.
void get_records(ByteReader& in, const Inputs& inputs, std::uint64_t count, std::uint32_t node, Decimal* last,
                 Records& records);

/// The low three bits of an amount's first number give the pairs of zeros that were cut from its end, or
/// this.
inline constexpr std::uint64_t long_amount = 7;

/// One limb of one sum, which is not 0. A long amount follows in two halves.
template <class Out>
void put_amount(Out& out, Limb amount) {
  constexpr Limb short_limit = Limb{1} << 60;
  const auto is_short = [&] { return amount < short_limit && amount > -short_limit; };
  const Limb whole = amount;
  std::uint64_t pairs = 0;
  for (; !is_short() && pairs < long_amount - 1 && amount % 100 == 0; ++pairs) amount /= 100;
  if (!is_short()) {
    out.put(8 + long_amount);
    out.put(zigzag(static_cast<std::int64_t>(whole >> 64)));
    return out.put(static_cast<std::uint64_t>(whole));
  }
  auto digits = static_cast<std::int64_t>(amount);
  for (; pairs < long_amount - 1 && digits % 100 == 0; ++pairs) digits /= 100;
  out.put(8 * zigzag(digits) + pairs);
}

/// The limbs in use, and their amounts, where a number below 8 is a run of one more zeros than that. Then the
/// term counts, if the ensemble has any.
template <class Out>
void put_tally(Out& out, const Ensemble& ensemble, const Tally& tally) {
  const Places limbs = tally.moments.limbs();
  out.put(2 * static_cast<std::uint32_t>(limbs.count) + (limbs.low != 0 ? 1 : 0));
  if (limbs.low != 0) out.put(zigzag(limbs.low));
  const std::span amounts(tally.moments.plane(limbs.low), limbs.count * tally.moments.size());
  for (std::size_t i = 0; i < amounts.size(); ++i) {
    if (amounts[i] != 0) {
      put_amount(out, amounts[i]);
      continue;
    }
    std::uint32_t more = 0;
    for (; more < 7 && i + 1 < amounts.size() && amounts[i + 1] == 0; ++i) ++more;
    out.put(more);
  }
  if (ensemble.counters() != 0) put_counts(out, tally.counts, Signs::both);
}

Tally get_tally(ByteReader& in, const Ensemble& ensemble);

inline std::uint64_t size_of(const Ensemble& ensemble, const Tally& tally) {
  ByteCounter out;
  put_tally(out, ensemble, tally);
  return out.bytes;
}

}  // namespace cbmon::numeric
