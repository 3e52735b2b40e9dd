#include "host/text/phrases.hpp"

#include <algorithm>

#include "host/text/bytes.hpp"
#include "host/text/unicode.hpp"

namespace cbmon {
namespace {

bool gap_before(std::string_view text, std::size_t at) {
  return at > 0 && is_gap(character_before(text, at).kind);
}

bool gap_at(std::string_view text, std::size_t at) {
  return at < text.size() && is_gap(character_at(text, at).kind);
}

/// Whether a keyword may have the character `inside` at one end and `outside` next to it.
bool is_boundary(Character inside, Character outside) {
  return outside.kind != CharacterKind::letter || inside.kind == CharacterKind::unspaced;
}

/// Whether `before` leads up to byte `at`, and a keyword may start where it does.
bool fits_before(std::string_view text, std::size_t at, std::string_view before) {
  for (; !before.empty(); before.remove_suffix(1)) {
    const char byte = before.back();
    if (byte == ' ' || byte == '-') {
      if (!gap_before(text, at)) return false;
      // An outer hyphen takes as little as it can, which leaves the rest of the gap as the boundary.
      do {
        at -= character_before(text, at).size;
      } while (byte == ' ' && gap_before(text, at));
    } else if (at == 0 || text[--at] != byte) {
      return false;
    }
  }
  return at == 0 || is_boundary(character_at(text, at), character_before(text, at));
}

bool fits_after(std::string_view text, std::size_t at, bool gap_after) {
  if (gap_after) {
    if (!gap_at(text, at)) return false;
    at += character_at(text, at).size;
  }
  return at == text.size() || is_boundary(character_before(text, at), character_at(text, at));
}

/// The name of the edge that leaves `node` by the character at `at`.
std::uint64_t edge_of(std::uint32_t node, std::string_view text, std::size_t at, Character character) {
  std::uint64_t bytes = ' ';
  if (!is_gap(character.kind)) {
    bytes = 0;
    for (const char byte : text.substr(at, character.size)) {
      bytes = bytes << 8 | static_cast<std::uint8_t>(ascii_lower(byte));
    }
  }
  return bytes << 32 | node;
}

}  // namespace

std::uint32_t Phrases::new_node() {
  endings_.emplace_back();
  return static_cast<std::uint32_t>(endings_.size() - 1);
}

void Phrases::add(std::string_view keyword, std::uint32_t id, WordTable& words) {
  Folding folding;
  folding.fold(keyword);
  const std::span<const WordSpan> parts = folding.words();
  if (!parts.empty() && parts[0].size == keyword.size()) return;

  const bool gap_after = keyword.ends_with('-');
  if (gap_after) keyword.remove_suffix(1);
  std::uint32_t node = root;
  std::size_t start = keyword.starts_with('-') ? 1 : 0;
  std::size_t rest = start;
  if (parts.empty()) {
    has_wordless_ = true;
    starts_wordless_[static_cast<std::uint8_t>(keyword[start])] = true;
  } else {
    start = parts[0].start;
    rest = start + parts[0].size;
    const std::size_t index = words.add(keyword.substr(start, parts[0].size)) + 1;
    anchors_.resize(std::max(anchors_.size(), index + 1), root);
    if (anchors_[index] == root) anchors_[index] = new_node();
    node = anchors_[index];
  }

  for (std::size_t at = rest; at < keyword.size(); at += character_at(keyword, at).size) {
    const std::size_t index = edges_.add(edge_of(node, keyword, at, character_at(keyword, at))) + 1;
    if (index == targets_.size()) targets_.push_back(new_node());
    node = targets_[index];
  }
  endings_[node].push_back({id, std::string(keyword.substr(0, start)), gap_after});
}

void Phrases::walk(std::string_view text, std::size_t start, std::size_t at, std::uint32_t node,
                   std::vector<std::uint32_t>& ids) const {
  while (true) {
    for (const Ending& ending : endings_[node]) {
      if (fits_after(text, at, ending.gap_after) && fits_before(text, start, ending.before)) {
        ids.push_back(ending.id);
      }
    }
    if (at == text.size()) return;
    const Character next = character_at(text, at);
    node = targets_[edges_.find(edge_of(node, text, at, next)) + 1];
    if (node == root) return;
    at += next.size;
    while (is_gap(next.kind) && gap_at(text, at)) at += character_at(text, at).size;
  }
}

void Phrases::find_at(std::string_view text, WordSpan anchor, std::uint32_t word,
                      std::vector<std::uint32_t>& ids) const {
  walk(text, anchor.start, anchor.start + anchor.size, anchors_[word + 1], ids);
}

void Phrases::find_wordless(std::string_view text, std::vector<std::uint32_t>& ids) const {
  if (!has_wordless_) return;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (starts_wordless_[static_cast<std::uint8_t>(text[at])]) walk(text, at, at, root, ids);
  }
}

}  // namespace cbmon
