#include "host/text/unicode.hpp"

#include <fmt/core.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <stdexcept>

#include "host/text/bytes.hpp"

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

constexpr bool is_in_word(CharacterKind kind) { return kind <= CharacterKind::unspaced; }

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

void append_folded(std::string_view text, std::string& folded) {
  icu::StringByteSink<std::string> sink(&folded);
  UErrorCode status = U_ZERO_ERROR;
  folder().normalizeUTF8(0, {text.data(), static_cast<std::int32_t>(text.size())}, sink, nullptr, status);
  if (U_FAILURE(status) != 0) throw std::runtime_error(fmt::format("ICU: {}", u_errorName(status)));
}

/// What ICU says of one character.
struct alignas(8) Traits {
  std::array<char, U8_MAX_LENGTH> folded;
  /// 0 unless the character folds by itself, whatever precedes it, to one character of its own kind.
  std::uint8_t folded_size;
  CharacterKind kind;
  bool must_not_fold;
  bool known;
};

[[gnu::noinline]] Traits ask_icu(UChar32 code) {
  Traits traits{{}, 0, classify(code), must_not_fold(code), true};
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeString folded(code);
  if (!traits.must_not_fold) folded = folder().normalize(folded, status);
  const bool stands_alone = traits.must_not_fold || folder().hasBoundaryBefore(code) != 0;
  if (stands_alone && folded.countChar32() == 1 && classify(folded.char32At(0)) == traits.kind) {
    std::string bytes;
    traits.folded_size =
        static_cast<std::uint8_t>(folded.toUTF8String(bytes).copy(traits.folded.data(), U8_MAX_LENGTH));
  }
  return traits;
}

/// ICU's answers are remembered on first use: a table made in advance would slow every start.
inline Traits traits_of(UChar32 code) {
  static std::array<std::atomic<std::uint64_t>, UCHAR_MAX_VALUE + 1> known;
  auto traits = std::bit_cast<Traits>(known[code].load(std::memory_order_relaxed));
  if (!traits.known) [[unlikely]] {
    traits = ask_icu(code);
    known[code].store(std::bit_cast<std::uint64_t>(traits), std::memory_order_relaxed);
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

}  // namespace

bool is_utf8(std::string_view bytes) {
  for (std::size_t at = 0; at < bytes.size();) {
    if (decode_checked(bytes, at) < 0) return false;
  }
  return true;
}

Character character_at(std::string_view text, std::size_t at) {
  std::size_t end = at;
  const CharacterKind kind = traits_of(decode(text, end)).kind;
  return {kind, static_cast<std::uint32_t>(end - at)};
}

Character character_before(std::string_view text, std::size_t at) {
  --at;
  while (U8_IS_TRAIL(text[at])) --at;
  return character_at(text, at);
}

std::string fold_text(std::string_view text) {
  std::string folded;
  folded.reserve(text.size());
  std::size_t done = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    if (!traits_of(decode(text, at)).must_not_fold) continue;
    append_folded(text.substr(done, start - done), folded);
    folded += text.substr(start, at - start);
    done = at;
  }
  append_folded(text.substr(done), folded);
  return folded;
}

/// Folds a character at a time, unless that is done, and gives up at one that needs more.
template <bool is_folded>
bool Folding::copy_and_split(std::string_view text) {
  const std::size_t max_size = is_folded ? text.size() : 2 * text.size();
  if (text_.size() < max_size + text_padding) text_.resize(max_size + text_padding);
  // At most two words fit in four bytes: a letter and an ideograph.
  if (words_.size() < text.size() / 2 + 2) words_.resize(text.size() / 2 + 2);
  char* const out = text_.data();
  if (is_folded) text.copy(out, text.size());

  WordSpan* word = words_.data();
  std::uint32_t size = 0;
  std::uint32_t start = 0;
  CharacterKind last = CharacterKind::space;
  for (std::size_t at = 0; at < text.size();) {
    const Traits traits = traits_of(decode(text, at));
    // Where words end cannot be predicted, so each character writes one and only an end keeps it.
    const bool goes_on = (last == CharacterKind::letter) & (traits.kind == CharacterKind::letter);
    *word = {start, size - start};
    word += is_in_word(last) & !goes_on;
    start = goes_on ? start : size;
    last = traits.kind;
    if (is_folded) {
      size = static_cast<std::uint32_t>(at);
    } else {
      if (traits.folded_size == 0) return false;
      std::memcpy(out + size, traits.folded.data(), traits.folded.size());
      size += traits.folded_size;
    }
  }
  if (is_in_word(last)) *word++ = {start, size - start};
  text_size_ = size;
  word_count_ = word - words_.data();
  return true;
}

void Folding::fold(std::string_view text) {
  if (!copy_and_split<false>(text)) copy_and_split<true>(fold_text(text));
}

std::string with_plain_digits(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const UChar32 code = decode_checked(text, at);
    const std::string_view bytes = text.substr(start, at - start);
    if (u_isdigit(code) != 0) {
      plain += static_cast<char>('0' + u_charDigitValue(code));
    } else if (code >= 0 && !is_word_character(code)) {
      plain += fold_text(bytes);
    } else {
      plain += bytes;  // folding would make 102 of 10²
    }
  }
  return plain;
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
