#include "host/numeric/encoding.hpp"

namespace cbmon::numeric {
namespace {

// No double has more digits at any exponent that travels, nor an exponent or a limb beyond these.
constexpr std::int64_t most_digits = 999'999'999'999'999'999;
constexpr std::int64_t most_exponent = 400;
constexpr int most_limb = 64;

// More than the records that a limb has room for add up to.
constexpr std::int64_t most_high_half = std::int64_t{1} << 60;

// Records of which the rules read nothing take no bytes, so the length of a message does not bound their
// number.
constexpr std::uint64_t most_blank_records = 1 << 26;

Limb get_amount(ByteReader& in, std::uint64_t code) {
  if (code % 8 == long_amount) {
    const Limb high = in.get_signed(most_high_half);
    return high * (Limb{1} << 64) + in.get();
  }
  Limb amount = unzigzag(code / 8);
  for (std::uint64_t pairs = code % 8; pairs != 0; --pairs) amount *= 100;
  return amount;
}

// The inverse of the heads of `put_record`. Returns the number of keywords.
std::uint64_t get_tests(ByteReader& in, const Inputs& inputs, std::uint8_t* passes) {
  std::uint64_t keywords = 0;
  std::size_t first = 0;
  for (std::size_t end = 31; first == 0 || first < inputs.tests.size(); first = end, end += 32) {
    std::uint64_t head = in.get();
    for (std::size_t i = std::min(end, inputs.tests.size()); i > first; --i, head /= 2) {
      passes[inputs.tests[i - 1]] = head % 2;
    }
    if (first == 0) keywords = head;
  }
  return keywords;
}

void get_record(ByteReader& in, const Inputs& inputs, std::uint32_t node, Decimal* last, Records& records) {
  const std::size_t record = records.size();
  records.time.push_back(0);
  records.node.push_back(node);
  records.values.resize(records.size() * inputs.value_width, NAN);
  records.passes.resize(records.size() * inputs.test_width);
  for (const std::uint32_t field : inputs.fields) {
    records.values[record * inputs.value_width + field] = get_reading(in, *last++);
  }
  if (!inputs.keywords.empty()) {
    std::uint32_t next = 0;
    for (auto left = get_tests(in, inputs, records.passes.data() + record * inputs.test_width); left != 0;
         --left) {
      records.words.push_back(next + in.get_below(inputs.keywords.size() - next));
      next = records.words.back() + 1;
    }
  }
  records.word_start.push_back(static_cast<std::uint32_t>(records.words.size()));
}

}  // namespace

Decimal get_whole(ByteReader& in) {
  const auto exponent = static_cast<int>(in.get_signed(most_exponent));
  return {in.get_signed(most_digits), exponent};
}

double get_reading(ByteReader& in, Decimal& last) {
  const std::uint64_t code = in.get();
  if (code == missing_reading) return NAN;
  if (code == whole_reading) {
    last = get_whole(in);
  } else {
    const Limb digits = Limb{last.digits} + unzigzag(code - first_difference);
    expect(digits >= -most_digits && digits <= most_digits, "a reading has too many digits");
    move_to(last, static_cast<std::int64_t>(digits));
  }
  const double reading = to_double(last);
  expect(std::isfinite(reading), "a reading is too large");
  return reading;
}

void get_records(ByteReader& in, const Inputs& inputs, std::uint64_t count, std::uint32_t node, Decimal* last,
                 Records& records) {
  const bool blank = inputs.fields.empty() && inputs.keywords.empty();
  expect(count <= (blank ? most_blank_records : in.rest().size()), "a message has too many records");
  records.value_width = inputs.value_width;
  records.test_width = inputs.test_width;
  for (; count != 0; --count) get_record(in, inputs, node, last, records);
}

Tally get_tally(ByteReader& in, const Ensemble& ensemble) {
  const std::uint32_t head = in.get_below(4 * most_limb);
  const Places limbs{head % 2 != 0 ? static_cast<int>(in.get_signed(most_limb)) : 0,
                     static_cast<int>(head / 2)};
  expect(limbs.end() <= most_limb, "a sum is too large");
  Tally tally{Sums(ensemble.layout().moments().size()), {}};
  tally.moments.widen(limbs);
  const std::span amounts(tally.moments.plane(tally.moments.limbs().low), limbs.count * tally.moments.size());
  for (std::size_t i = 0; i < amounts.size(); ++i) {
    const std::uint64_t code = in.get();
    if (code < 8) {
      i += ByteReader::below(code, amounts.size() - i);
    } else {
      amounts[i] = get_amount(in, code);
    }
  }
  if (ensemble.counters() != 0) get_counts(in, ensemble.counters(), Signs::both, tally.counts);
  return tally;
}

}  // namespace cbmon::numeric
