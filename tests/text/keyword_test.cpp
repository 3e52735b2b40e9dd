#include "host/text/keyword.hpp"

#include <gtest/gtest.h>

#include "cbmon/error.hpp"
#include "host/text/unicode.hpp"

namespace cbmon {
namespace {

TEST(NormalizeKeyword, FoldsCaseAndWidthButKeepsAccentsAndSymbols) {
  EXPECT_EQ(normalize_keyword("＃ＧＰＵ"), "#gpu");
  EXPECT_EQ(normalize_keyword("Straße"), "strasse");
  EXPECT_EQ(normalize_keyword("An\u0303o"), "año");
  EXPECT_EQ(normalize_keyword("Java™"), "java™");
  EXPECT_EQ(normalize_keyword("C++"), "c++");
}

TEST(NormalizeKeyword, MakesOneSpaceOfEachGap) {
  EXPECT_EQ(normalize_keyword(" New \t- York\u00A0"), "new york");
  EXPECT_EQ(normalize_keyword("COVID\u201119"), "covid 19");
  EXPECT_EQ(normalize_keyword(" --force"), "-force");
  EXPECT_EQ(normalize_keyword("AA- "), "aa-");
}

TEST(NormalizeKeyword, RefusesWhatCannotMatch) {
  for (const char* keyword : {"", "  ", " - ", "caf\xE9"}) {
    EXPECT_THROW(static_cast<void>(normalize_keyword(keyword)), UsageError) << keyword;
  }
}

TEST(Excerpt, EscapesControlsAndCutsBetweenCharacters) {
  EXPECT_EQ(excerpt("a\x1B[2J\xE9z"), "a\\x1B[2J\\xE9z");
  EXPECT_EQ(excerpt("ééé", 3), "éé...");
}

}  // namespace
}  // namespace cbmon
