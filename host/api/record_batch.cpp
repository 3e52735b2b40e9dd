#include "cbmon/record_batch.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "host/text/bytes.hpp"

namespace cbmon {

void RecordBatch::add(Timestamp time, std::string_view node, std::string_view text,
                      std::span<const Field> fields) {
  records_.push_back({time, pieces_.size()});
  keep(node);
  keep(text);
  for (const Field& field : fields) {
    keep(field.name);
    if (const auto* word = std::get_if<std::string_view>(&field.value)) {
      keep(*word);
      continue;
    }
    // As the shortest digits that read back the same, so that tests and `missing` apply as they do to a file.
    const double number = std::get<double>(field.value);
    std::array<char, 32> digits;
    const char* end =
        std::isnan(number) ? digits.data() : std::to_chars(digits.begin(), digits.end(), number).ptr;
    keep({digits.data(), static_cast<std::size_t>(end - digits.data())}, !std::isnan(number));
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
