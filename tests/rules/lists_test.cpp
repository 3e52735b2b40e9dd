#include <gmock/gmock.h>

#include "tests/input/folder.hpp"
#include "tests/rules/typed.hpp"

namespace cbmon {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* listed = R"(correlation(pairs("list")) > 0.4)";
constexpr const char* all_listed = R"(correlation(all_pairs("list")) > 0.4)";
constexpr const char* vectors = R"(cosine(terms("list", side == "a"), terms("list", side != "a")) < 0.4)";

class Lists : public testing::Test {
 protected:
  RuleSet load(std::string_view expression, std::string_view list) {
    static_cast<void>(folder_.write("list", list));
    return load_rules(folder_.write("r.yaml", rule_file(expression)));
  }
  std::string refusal(std::string_view expression, std::string_view list) {
    return refusal_from([&] { load(expression, list); });
  }

 private:
  Folder folder_;
};

std::string pairs_of(const RuleSet& rules) {
  const auto& set = std::get<PairSet>(rules.rules[0].subject);
  std::string text;
  for (const auto& [a, b] : set.pairs)
    text += fmt::format("{}+{};", set.keywords[a].spelling, set.keywords[b].spelling);
  return text;
}

std::string numbered_words(int count) {
  std::string words;
  for (int i = 0; i < count; ++i) words += fmt::format("w{}\n", i);
  return words;
}

TEST_F(Lists, PairsAreTheSameHoweverTheyAreSaved) {
  for (const char* list : {
           "oil,OPEC\nnew york,oil\n",
           "id,b,a,note\n1,OPEC,oil,urgent\n2,oil,new york,\n",
           "a,b\noil,OPEC\nnew york,oil",
           "\xEF\xBB\xBF\"A\";\"B\"\r\n\"oil\";\"OPEC\"\r\n;\r\nnew york;oil;\r\n",
           "My pairs\n\nKeyword 1\tKeyword 2\noil\tOPEC\n# later\n new york \t oil\n",
           "oil, OPEC\nopec,Oil\ngas,GAS\nnew york,oil\nNew-York,oil\n",
       }) {
    EXPECT_EQ(pairs_of(load(listed, list)), "oil+OPEC;new york+oil;") << list;
  }
}

TEST_F(Lists, EachPairKeepsItsOwnSpelling) {
  const RuleSet rules = load(listed, "#AI,gpu\n#ai,cpu\n");
  EXPECT_EQ(pairs_of(rules), "#AI+gpu;#ai+cpu;");
  EXPECT_THAT(rules.schema.keywords, ElementsAre("#ai", "gpu", "cpu"));
}

TEST_F(Lists, SayWhatTheyLeaveOut) {
  EXPECT_THAT(load(listed, "x,y\ny,x\nx,x\nX,Y\n").notes,
              ElementsAre(HasSubstr("list:2: left out a repeated pair, and 1 more"),
                          HasSubstr("list:3: left out a keyword paired with itself")));
  const RuleSet rules = load(all_listed, "Oil\r\n\r\nopec\r\nOIL\r\nc++\r\n");
  EXPECT_EQ(rules.rules[0].conditions(), 3U);
  EXPECT_THAT(rules.notes, ElementsAre(HasSubstr("list:4: left out a repeated keyword")));
}

TEST_F(Lists, TermsShareTheirKeywords) {
  const RuleSet rules = load(vectors, "x\ny\n");
  const auto& cosine = std::get<Expression>(rules.rules[0].subject);
  EXPECT_THAT(cosine.args.at(0).keywords, ElementsAre(0, 1));
  EXPECT_THAT(cosine.args.at(1).keywords, ElementsAre(0, 1));
  EXPECT_EQ(rules.schema.tests.at(cosine.args[1].index).op, RecordTest::Op::not_equal);
}

TEST_F(Lists, NameTheLineOfAMistake) {
  EXPECT_THAT(refusal(listed, "x,y\nx y\n"), HasSubstr("list:2: expected two keywords"));
  EXPECT_THAT(refusal(listed, "x,y\nx,y,z\n"), HasSubstr("list:2: expected two keywords"));
  EXPECT_THAT(refusal(listed, "x,y\n,y\n"), HasSubstr("list:2: "));
  EXPECT_THAT(refusal(listed, "a,b\n"), HasSubstr("lists nothing"));
  EXPECT_THAT(refusal(all_listed, "x\n"), HasSubstr("two or more"));
  EXPECT_THAT(refusal(R"(correlation(pairs("other")) > 0)", ""), HasSubstr("No such file"));
}

TEST_F(Lists, AreRefusedPastALimit) {
  EXPECT_EQ(load(all_listed, numbered_words(22'361)).rules[0].conditions(), 249'995'980U);
  EXPECT_THAT(refusal(all_listed, numbered_words(22'362)), HasSubstr("the limit is 250000000"));
  EXPECT_THAT(refusal(vectors, numbered_words(50'001)), HasSubstr("the limit of `terms` is 50000"));
}

}  // namespace
}  // namespace cbmon
