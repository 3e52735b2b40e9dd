#include "host/text/keyword.hpp"

#include <fmt/core.h>

#include "cbmon/error.hpp"
#include "host/text/unicode.hpp"

namespace cbmon {

std::string normalize_keyword(std::string_view keyword) {
  constexpr std::size_t max_keyword_bytes = 1024;
  if (keyword.size() > max_keyword_bytes) {
    throw UsageError(fmt::format("a keyword is longer than the limit of {} bytes", max_keyword_bytes));
  }
  if (!is_utf8(keyword)) throw UsageError("a keyword is not valid UTF-8; save the file as UTF-8");

  const std::string folded = fold_text(keyword);

  // Spaces at either end are slips of typing, but a hyphen there is meant, as in "-v".
  std::string canonical;
  bool in_gap = false;
  bool gap_has_hyphen = false;
  for (std::size_t at = 0; at < folded.size();) {
    const Character next = character_at(folded, at);
    if (is_gap(next.kind)) {
      in_gap = true;
      gap_has_hyphen |= next.kind == CharacterKind::hyphen;
    } else {
      if (in_gap && !canonical.empty()) canonical += ' ';
      if (gap_has_hyphen && canonical.empty()) canonical += '-';
      canonical.append(folded, at, next.size);
      in_gap = gap_has_hyphen = false;
    }
    at += next.size;
  }
  if (canonical.empty()) throw UsageError("a keyword is empty; give it a letter, a digit or a symbol");
  if (gap_has_hyphen) canonical += '-';
  return canonical;
}

std::vector<std::uint32_t> phrases_of(const std::vector<std::string>& keywords) {
  std::vector<std::uint32_t> phrases;
  Folding folding;
  for (std::uint32_t id = 0; id < keywords.size(); ++id) {
    folding.fold(keywords[id]);
    if (folding.words().size() != 1 || folding.words().front().size != folding.text().size())
      phrases.push_back(id);
  }
  return phrases;
}

}  // namespace cbmon
