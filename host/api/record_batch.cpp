#include "cbmon/record_batch.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "host/text/bytes.hpp"

namespace cbmon {
namespace {

using Digits = std::array<char, 32>;

/// As a file would have it, so that tests and `missing` apply alike: the shortest digits that read back the
/// same, and 100000 rather than 1e+05.
template <class Number>
std::string_view spell(Number number, Digits& digits) {
  return {digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number)};
}

}  // namespace

void RecordBatch::add(Timestamp time, std::string_view node, std::string_view text,
                      std::span<const Field> fields) {
  records_.push_back({time, pieces_.size()});
  keep(node);
  keep(text);
  for (const Field& field : fields) {
    keep(field.name);
    Digits digits;
    if (const auto* word = std::get_if<std::string_view>(&field.value)) {
      keep(*word);
    } else if (const auto* whole = std::get_if<std::int64_t>(&field.value)) {
      keep(spell(*whole, digits), true);
    } else if (const double number = std::get<double>(field.value); std::isnan(number)) {
      keep("");
    } else {
      keep(spell(number, digits), true);
    }
  }
}

void RecordBatch::clear() {
  records_.clear();
  pieces_.clear();
  text_size_ = 0;
}

void RecordBatch::keep(std::string_view text, bool is_number) {
  const std::size_t end = text_size_ + text.size();
  if (text_.size() <= end + text_padding) text_.resize(2 * (end + text_padding));
  pieces_.push_back({text_size_, text.size(), is_number});
  // The space keeps two torn halves of a character from passing for UTF-8 together.
  *std::ranges::copy(text, text_.data() + text_size_).out = ' ';
  text_size_ = end + 1;
}

}  // namespace cbmon
