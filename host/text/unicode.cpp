#include "host/text/unicode.hpp"

#include <fmt/core.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <array>
#include <atomic>
#include <stdexcept>

namespace cbmon {
namespace {

constexpr UChar32 zero_width_space = 0x200B;

const icu::Normalizer2& folder() {
  static const icu::Normalizer2* const instance = [] {
    UErrorCode status = U_ZERO_ERROR;
    const icu::Normalizer2* found = icu::Normalizer2::getNFKCCasefoldInstance(status);
    if (found == nullptr) throw std::runtime_error(fmt::format("ICU: {}", u_errorName(status)));
    return found;
  }();
  return *instance;
}

bool is_word_character(UChar32 code) {
  return (U_GET_GC_MASK(code) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) != 0;
}

CharacterKind classify(UChar32 code) {
  if (is_word_character(code)) {
    // The line-breaking classes of Chinese, Japanese, Thai, Lao, Khmer, Burmese and their like.
    switch (u_getIntPropertyValue(code, UCHAR_LINE_BREAK)) {
      case U_LB_IDEOGRAPHIC:
      case U_LB_CONDITIONAL_JAPANESE_STARTER:
      case U_LB_NONSTARTER:
      case U_LB_COMPLEX_CONTEXT:
        return CharacterKind::unspaced;
      default:
        return CharacterKind::letter;
    }
  }
  if (u_isUWhiteSpace(code) != 0 || code == zero_width_space) return CharacterKind::space;
  return u_charType(code) == U_DASH_PUNCTUATION ? CharacterKind::hyphen : CharacterKind::symbol;
}

/// Whether folding would make letters of a symbol, or join the words that a zero-width space parts.
bool must_not_fold(UChar32 code) {
  if (code == zero_width_space) return true;
  icu::UnicodeString mapping;
  if (is_word_character(code) || folder().getDecomposition(code, mapping) == 0) return false;
  for (std::int32_t at = 0; at < mapping.length(); at = mapping.moveIndex32(at, 1)) {
    if (is_word_character(mapping.char32At(at))) return true;
  }
  return false;
}

constexpr std::uint8_t kind_bits = 0x0F;
constexpr std::uint8_t keep_bit = 0x10;
constexpr std::uint8_t known_bit = 0x20;

[[gnu::noinline]] std::uint8_t ask_icu(UChar32 code) {
  return static_cast<std::uint8_t>(known_bit | (must_not_fold(code) ? keep_bit : 0) |
                                   static_cast<std::uint8_t>(classify(code)));
}

/// ICU's answers are remembered on first use: a table made in advance would slow every start.
inline std::uint8_t traits_of(UChar32 code) {
  static std::array<std::atomic<std::uint8_t>, UCHAR_MAX_VALUE + 1> known;
  std::uint8_t traits = known[code].load(std::memory_order_relaxed);
  if (traits == 0) {
    traits = ask_icu(code);
    known[code].store(traits, std::memory_order_relaxed);
  }
  return traits;
}

/// Decodes valid UTF-8 and moves `at` past the character.
inline UChar32 decode(std::string_view text, std::size_t& at) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  UChar32 code = 0;
  U8_NEXT_UNSAFE(bytes, at, code);
  return code;
}

/// The same for any bytes; the result is negative where they are not UTF-8.
UChar32 decode_checked(std::string_view text, std::size_t& at) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  UChar32 code = 0;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
  U8_NEXT(bytes, at, text.size(), code);
#pragma GCC diagnostic pop
  return code;
}

void append_folded(std::string_view text, std::string& folded) {
  icu::StringByteSink<std::string> sink(&folded);
  UErrorCode status = U_ZERO_ERROR;
  folder().normalizeUTF8(0, {text.data(), static_cast<std::int32_t>(text.size())}, sink, nullptr, status);
  if (U_FAILURE(status) != 0) throw std::runtime_error(fmt::format("ICU: {}", u_errorName(status)));
}

}  // namespace

bool is_utf8(std::string_view bytes) {
  for (std::size_t at = 0; at < bytes.size();) {
    if (decode_checked(bytes, at) < 0) return false;
  }
  return true;
}

Character character_at(std::string_view text, std::size_t at) {
  std::size_t end = at;
  const std::uint8_t traits = traits_of(decode(text, end));
  return {static_cast<CharacterKind>(traits & kind_bits), static_cast<std::uint32_t>(end - at)};
}

Character character_before(std::string_view text, std::size_t at) {
  --at;
  while (U8_IS_TRAIL(text[at])) --at;
  return character_at(text, at);
}

void fold_text(std::string_view text, std::string& folded) {
  folded.clear();
  std::size_t done = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    if ((traits_of(decode(text, at)) & keep_bit) == 0) continue;
    append_folded(text.substr(done, start - done), folded);
    folded += text.substr(start, at - start);
    done = at;
  }
  append_folded(text.substr(done), folded);
}

void split_words(std::string_view text, std::vector<std::string_view>& words) {
  words.clear();
  std::size_t word = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const auto kind = static_cast<CharacterKind>(traits_of(decode(text, at)) & kind_bits);
    if (kind == CharacterKind::letter) continue;
    if (word != start) words.emplace_back(text.data() + word, start - word);
    if (kind == CharacterKind::unspaced) words.emplace_back(text.data() + start, at - start);
    word = at;
  }
  if (word != text.size()) words.push_back(text.substr(word));
}

std::string excerpt(std::string_view text, std::size_t max_bytes) {
  std::string safe;
  for (std::size_t at = 0; at < text.size();) {
    if (at >= max_bytes) return safe + "...";
    const std::size_t start = at;
    const UChar32 code = decode_checked(text, at);
    const std::string_view bytes = text.substr(start, at - start);
    if (code >= 0 && u_charType(code) != U_CONTROL_CHAR) {
      safe += bytes;
      continue;
    }
    for (const char byte : bytes) safe += fmt::format("\\x{:02X}", static_cast<std::uint8_t>(byte));
  }
  return safe;
}

}  // namespace cbmon
