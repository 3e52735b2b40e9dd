#include <gmock/gmock.h>

#include "tests/input/reading.hpp"

namespace cbmon {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

TEST(Json, EveryLayoutReadsAlike) {
  const std::string first = R"({"time":1,"node":"a","text":"Oil {and} gas","x":1.5})";
  const std::string second = R"({"time":2,"node":"b","text":"gas","x":-2})";
  const Strings layouts{
      first + "\n" + second + "\n",
      "\xEF\xBB\xBF\r\n" + first + "\r\n \r\n  " + second,
      first + "\r" + second + "\r",
      "[" + first + "," + second + "]",
      "[\n  " + first + ",\n  " + second + "\n]\n",
      "{\n  " + first.substr(1) + "\n{\n  " + second.substr(1),
      first + "\n" +
          R"({ "x": "-2", "more": [{"time": 9}], "text": "g\u0061s\"", "\u006eode": "b", "time": "2" })",
  };
  for (const std::string& content : layouts) {
    const Reading reading = read_text(schema_of({"gas", "oil"}, {"x"}), content);
    EXPECT_THAT(reading.rows, ElementsAre("1 a gas oil 1.5", "2 b gas -2")) << content;
    EXPECT_THAT(reading.rejects, IsEmpty()) << content;
  }
}

TEST(Json, ADottedNameIsNestedOrLiteral) {
  Schema schema = schema_of({}, {"a.b.c"});
  schema.node_field = "user.region";
  EXPECT_THAT(read_text(schema, R"({"time":1,"user":{"id":4,"region":7},"a":{"b":{"c":1}}}
{"time":2,"user":{"id":5,"region":8},"a":{"b":{"c":2}}}
{"time":3,"user.region":"7","a":{"b.c":3}}
{"time":4,"user":null,"region":"x","a":5})")
                  .rows,
              ElementsAre("1 7 1", "2 8 2", "3 7 3", "4 input nan"));
}

TEST(Json, NoPhraseSpansTwoTagsOrTwoFields) {
  Schema schema = schema_of({"new", "new york", "york"});
  schema.text_fields = {"title", "tags"};
  EXPECT_THAT(read_text(schema, R"({"time":1,"tags":["new","york"]}
{"time":2,"title":"new","tags":"york"}
{"time":3,"title":null,"tags":[7,["New York"]]}
{"time":4})")
                  .rows,
              ElementsAre("1 input new york", "2 input new york", "3 input new new york york", "4 input"));
}

TEST(Json, NanAndInfinityAreMissing) {
  EXPECT_THAT(read_text(schema_of({}, {"x", "y"}), R"({"time":1,"x":NaN,"y":-Infinity}
{"time":2,"x":null,"y":true})")
                  .rows,
              ElementsAre("1 input nan nan", "2 input nan 1"));
}

TEST(Json, BadRecordsAreLocatedAndTheRestIsRead) {
  const Reading reading = read_text(schema_of({"oil"}),
                                    "{\"time\":1,\"text\":\"oil\"}\n"
                                    "{\"time\":2,\"text\":\"oi\n"
                                    "\n"
                                    "{\"time\":3,\"text\":\"caf\xE9\"}\n"
                                    "{\"time\":4,\"text\":\"a\"}{\"time\":5,\"text\":\"b\"}\n"
                                    "{\"text\":\"oil\"}\n"
                                    "[1]\n"
                                    "{\"time\":6,\"text\":{\"en\":\"oil\"}}\n"
                                    "{\"time\":7,\"text\":oil}\n"
                                    "{\"time\":8,\"text\":\"oil\"}\n");
  EXPECT_THAT(reading.rows, ElementsAre("1 input oil", "8 input oil"));
  EXPECT_THAT(reading.rejects,
              ElementsAre(StartsWith("2: not valid JSON"), StartsWith("4: not valid UTF-8"),
                          StartsWith("5: more follows"), "6: the record has no time", "7: not a JSON object",
                          StartsWith("8: the field \"text\" holds an object"), "9: not valid JSON"));
}

TEST(Json, AnArrayThatIsCutOffIsReported) {
  for (const char* content : {"[\n{\"time\":1},\n", "[\n{\"time\":1},\n{\"time\":2"}) {
    const Reading reading = read_text(schema_of({}), content);
    EXPECT_THAT(reading.rows, ElementsAre("1 input"));
    EXPECT_THAT(reading.rejects, ElementsAre(StartsWith("3: the JSON array is not closed")));
  }
}

TEST(Json, DeepNestingIsLeftOutWhereItIsUsed) {
  const std::string deep = std::string(500, '[') + std::string(500, ']');
  const Reading reading = read_text(schema_of({"oil"}), R"({"time":1,"text":"oil","other":)" + deep + "}\n" +
                                                            R"({"time":2,"text":)" + deep + "}");
  EXPECT_THAT(reading.rows, ElementsAre("1 input oil"));
  EXPECT_THAT(reading.rejects, ElementsAre("2: nested past the limit of 64 levels"));
}

TEST(Json, AFieldThatNoRecordHasIsRefusedWithThoseFound) {
  const char* content = R"({"time":1,"body":"oil","user":{"temp":3}})";
  EXPECT_THAT(refusal_of(schema_of({"oil"}), content),
              AllOf(HasSubstr("\"text\""), HasSubstr("time, body, user.temp"), HasSubstr("fields: {text:")));
  Schema schema;
  schema.node_field = "site";
  EXPECT_THAT(refusal_of(schema, content), HasSubstr("no record has the field \"site\""));
}

RecordTest compare(RecordTest::Op op, const char* field, std::variant<std::string, double> literal) {
  return {op, field, std::move(literal), {}};
}

TEST(RecordTests, CompareTextNumbersAndLists) {
  using Op = RecordTest::Op;
  const RecordTest english = compare(Op::equal, "lang", "en");
  const RecordTest large = compare(Op::greater_equal, "n", 10.0);
  Schema schema;
  schema.tests = {english,
                  compare(Op::not_equal, "lang", "en"),
                  large,
                  compare(Op::less, "n", 10.0),
                  {Op::all, "", "", {english, large}},
                  {Op::any, "", "", {english, large}},
                  {Op::negate, "", "", {large}},
                  compare(Op::equal, "node", "input")};
  EXPECT_THAT(read_text(schema, R"({"time":1,"node":"a","lang":"en","n":9}
{"time":2,"node":"a","lang":["de","en"],"n":"1e1"}
{"time":3})")
                  .rows,
              ElementsAre("1 a + - - + - + + -", "2 a + - + - + + - -", "3 input - + - - - - + +"));
}

}  // namespace
}  // namespace cbmon
