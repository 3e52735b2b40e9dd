#include "host/text/matcher.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include "host/text/bytes.hpp"
#include "host/text/keyword.hpp"
#include "host/text/sort_ids.hpp"

namespace cbmon {
namespace {

using Strings = std::vector<std::string>;
using testing::ElementsAre;
using testing::IsEmpty;

/// Letters in the padding show up a scan that runs past the end.
Strings match(Matcher& matcher, const std::string& text) {
  const std::string padded = text + std::string(text_padding, 'a');
  Strings found;
  for (const std::uint32_t id : matcher.match({padded.data(), text.size()})) {
    found.emplace_back(matcher.words().word(id));
  }
  std::ranges::sort(found);
  return found;
}

Strings find(Strings typed, const std::string& text, bool every_word = false) {
  std::ranges::transform(typed, typed.begin(), normalize_keyword);
  const Keywords keywords(typed, every_word);
  Matcher matcher(keywords);
  return match(matcher, text);
}

bool has(const std::string& keyword, const std::string& text) { return !find({keyword}, text).empty(); }

TEST(Matcher, FindsWholeWordsOnceEach) {
  EXPECT_THAT(find({"oil", "opec", "gas"}, "OIL: Opec's oil_price, gasoline"), ElementsAre("oil", "opec"));
  EXPECT_THAT(find({"oil"}, "oil2 soil oilé oil\u0301"), IsEmpty());
}

TEST(Matcher, WidthAndCaseDoNotMatter) {
  for (const char* text : {"#ＧＰＵ", "＃GPU", "a #gpu."}) EXPECT_TRUE(has("#GPU", text)) << text;
  EXPECT_TRUE(has("strasse", "STRAẞE"));
  EXPECT_TRUE(has("ΟΔΟΣ", "οδος"));
  EXPECT_TRUE(has("office", "oﬃce"));
  EXPECT_TRUE(has("co2", "CO₂"));
}

TEST(Matcher, AccentsMatterButNotHowTheyAreComposed) {
  EXPECT_THAT(find({"#año", "#ano"}, "feliz #an\u0303o"), ElementsAre("#año"));
  EXPECT_THAT(find({"#año", "#ano"}, "#ano"), ElementsAre("#ano"));
}

TEST(Matcher, SymbolsStaySymbols) {
  EXPECT_THAT(find({"java", "javatm", "tm", "Java™"}, "Java™"), ElementsAre("java", "java™"));
  EXPECT_TRUE(has("love", "❤\uFE0Flove"));
}

TEST(Matcher, KeepsAKeywordsOwnSymbols) {
  const Strings keywords{"C", "C++", "C#", "covid-19"};
  EXPECT_THAT(find(keywords, "C, C++, C#, covid-19."), ElementsAre("c", "c#", "c++", "covid 19"));
  EXPECT_THAT(find(keywords, "C and c++11"), ElementsAre("c"));
  EXPECT_FALSE(has("#ai", "ai x#ai #aim"));
}

TEST(Matcher, GapsMatchAnyRunOfSpacesAndHyphens) {
  for (const char* text : {"New York", "new-york", "NEW -\n york", "new\u00A0york", "new\u2013york"}) {
    EXPECT_TRUE(has("new york", text)) << text;
  }
  EXPECT_FALSE(has("new york", "newyork new, york new yorker renew york"));
}

TEST(Matcher, EveryCharacterOfAnUnspacedScriptIsABoundary) {
  EXPECT_TRUE(has("地震", "東京で地震があった"));
  EXPECT_FALSE(has("地震", "地の震"));
  EXPECT_TRUE(has("gpu", "新しいGPUを買う"));
  EXPECT_TRUE(has("地震", "M7地震alert"));
  EXPECT_TRUE(has("ガス", "都市ｶﾞｽ"));
  EXPECT_TRUE(has("น้ำ", "ดื่มน้ำเย็น"));
  EXPECT_FALSE(has("서울", "서울역"));
}

TEST(Matcher, InvisibleCharactersJoinExceptAZeroWidthSpace) {
  EXPECT_THAT(find({"oil", "oilfield"}, "oil\u00ADfield"), ElementsAre("oilfield"));
  EXPECT_THAT(find({"oil", "oilfield"}, "oil\u200Bfield"), ElementsAre("oil"));
}

TEST(Matcher, EveryWordComesBesideTheKeywords) {
  EXPECT_THAT(find({"new york", "rome"}, "New York's new INTERNATIONALISATION", true),
              ElementsAre("internationalisation", "new", "new york", "s", "york"));
  EXPECT_THAT(find({}, "Año 地震", true), ElementsAre("año", "地", "震"));
}

/// The rule read literally, for lower-case ASCII.
bool matches_from(std::string_view keyword, std::string_view text, std::size_t at) {
  const auto is_gap = [](char c) { return c == ' ' || c == '-'; };
  if (keyword.empty()) return at == text.size() || std::isalnum(text[at]) == 0;
  if (!is_gap(keyword[0])) {
    return at < text.size() && text[at] == keyword[0] && matches_from(keyword.substr(1), text, at + 1);
  }
  while (at < text.size() && is_gap(text[at])) {
    if (matches_from(keyword.substr(1), text, ++at)) return true;
  }
  return false;
}

bool contains(std::string_view keyword, std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((at == 0 || std::isalnum(text[at - 1]) == 0) && matches_from(keyword, text, at)) return true;
  }
  return false;
}

TEST(Matcher, AgreesWithTheLiteralRuleOnRandomText) {
  std::mt19937 random(1);
  const Strings pieces{"a", "z", "0", "9", " ", " ", "-", "+", "#", "abcdefg", std::string(61, 'x')};
  const auto make = [&](std::size_t count) {
    std::string text;
    while (count-- > 0) text += pieces[random() % pieces.size()];
    return text;
  };
  std::set<std::string> distinct;
  while (distinct.size() < 400) {
    const std::string typed = make(1 + random() % 4);
    if (typed.find_first_not_of(" -") != std::string::npos) distinct.insert(normalize_keyword(typed));
  }
  const Strings list(distinct.begin(), distinct.end());
  const Keywords keywords(list, false);
  Matcher matcher(keywords);
  for (int round = 0; round < 1000; ++round) {
    std::string text = make(random() % 40);
    Strings expected;
    std::ranges::copy_if(list, std::back_inserter(expected),
                         [&](const auto& k) { return contains(k, text); });
    for (char& c : text) c = random() % 2 == 0 ? c : static_cast<char>(std::toupper(c));
    ASSERT_EQ(match(matcher, text), expected) << text;
    ASSERT_EQ(match(matcher, text + "«é"), expected) << text;
    ASSERT_EQ(match(matcher, "e\u0301»" + text), expected) << text;
  }
}

TEST(Folding, AgreesWithFoldingTheWholeTextOnEveryCharacter) {
  Folding folding;
  for (char32_t code = 0x80; code < 0x20000; ++code) {
    if (code >= 0xD800 && code <= 0xDFFF) continue;
    std::string character;
    const int tail = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    character += static_cast<char>(0xFF80 >> tail | code >> (6 * tail));
    for (int i = tail - 1; i >= 0; --i) character += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
    const std::string text = std::string("A").append(character).append(character);
    folding.fold(text);
    ASSERT_EQ(folding.text(), fold_text(text)) << std::hex << std::uint32_t{code};
  }
}

TEST(WordTable, KeepsIdsAsItGrows) {
  WordTable table;
  const auto word = [](std::uint32_t i) { return std::string(i % 24, '\0') + std::to_string(i); };
  for (std::uint32_t i = 0; i < 50000; ++i) ASSERT_EQ(table.add(word(i)), i);
  for (std::uint32_t i = 0; i < 60000; ++i) {
    const std::string padded = word(i) + std::string(text_padding, 'x');
    ASSERT_EQ(table.find_padded({padded.data(), word(i).size()}), i < 50000 ? i : WordTable::none);
  }
  EXPECT_EQ(table.word(4321), word(4321));
}

TEST(SortIds, SortsEverySize) {
  std::mt19937 random(1);
  for (std::size_t size = 0; size < 600; ++size) {
    std::vector<std::uint32_t> sorted(size);
    std::iota(sorted.begin(), sorted.end(), 0);
    std::vector<std::uint32_t> ids = sorted;
    std::ranges::shuffle(ids, random);
    sort_ids(ids);
    ASSERT_EQ(ids, sorted);
  }
}

}  // namespace
}  // namespace cbmon
