#include "host/rules/mistake.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "host/rules/ascii.hpp"

namespace cbmon {
namespace {

constexpr std::size_t context_bytes = 60;

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

std::size_t count_characters(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

std::size_t character_start(std::string_view text, std::size_t offset) {
  while (offset > 0 && offset < text.size() && !starts_character(text[offset])) --offset;
  return std::min(offset, text.size());
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string Mistake::explain(std::string_view value) const {
  if (!place_) return what();
  const std::size_t at = character_start(value, place_->offset);
  const std::size_t first = character_start(value, at - std::min(at, context_bytes));
  const std::size_t last = character_start(value, at + context_bytes);
  const std::string before = fmt::format("{}{}", first > 0 ? "..." : "", value.substr(first, at - first));
  const std::string_view rest = value.substr(at, last - at);

  std::string line = fmt::format("{}{}{}", before, rest, last < value.size() ? "..." : "");
  std::ranges::replace_if(line, is_blank, ' ');
  const std::size_t carets = std::max<std::size_t>(1, count_characters(rest.substr(0, place_->length)));
  return fmt::format("{}\n    {}\n    {}{}", what(), line, std::string(count_characters(before), ' '),
                     std::string(carets, '^'));
}

std::string suggest(std::string_view typed, const std::vector<std::string_view>& choices) {
  const std::string word = to_lower(typed.substr(0, context_bytes));
  std::string_view closest;
  std::size_t shortest = (word.size() < 5 ? 1 : 2) + 1;
  for (const std::string_view choice : choices) {
    const bool abbreviates = word.size() >= 3 && choice.starts_with(word);
    const std::size_t distance = abbreviates ? 1 : edit_distance(word, choice);
    if (distance < shortest) {
      shortest = distance;
      closest = choice;
    }
  }
  if (!closest.empty()) return fmt::format("did you mean `{}`?", closest);
  return fmt::format("the choices are {}", fmt::join(choices, ", "));
}

}  // namespace cbmon
