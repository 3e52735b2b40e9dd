#include <gmock/gmock.h>

#include "tests/input/reading.hpp"

namespace cbmon {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

TEST(Csv, EveryDialectReadsAlike) {
  for (const char* content : {
           "time,node,text,x\n1,a,oil,1.5\n2,b,,-1200\n",
           "time;node;text;x;;\r\n1;a;oil, too;1,5;;\r\n;;;;;\r\n2;b;;-1.200;;\r\n",
           "x\ttime\tnode\ttext\r1.5\t1\ta\t\"oil\" it is\r-1,200\t2\tb\t",
           "time|node|text|x\n1|a|5\" of oil|1.5\n2|b||-1.2e3\n",
           "Export of time, node and more\n\nsep=,\n TIME , Node,\"Text\",X\n1, a, \"oil\" "
           ",+1.5\n\n2,b,\"\", -1200",
           "\"time\",\"node\",\"text\",\"x\"\n\"1\",\"a\",\"\"\"oil\"\",\n\",\"1,5\"\n\"2\",\"b\",\"\","
           "\"\u22121 200\"\n",
           "time,node,text,x\n1,a,oil,1.5\n\xEF\xBB\xBFtime,node,text,x\n2,b,,-1200\n",
           "time,node,text,x,caf\xE9\n1,a,oil,1.5,\xE9\n2,b,,-1200,\n",
       }) {
    const Reading reading = read_text(schema_of({"oil"}, {"x"}), content);
    EXPECT_THAT(reading.rows, ElementsAre("1 a oil 1.5", "2 b -1200")) << content;
    EXPECT_THAT(reading.rejects, IsEmpty()) << content;
  }
}

TEST(Csv, AByteOrderMarkMayPrecedeAQuotedHeader) {
  Schema schema = schema_of({"a", "b"});
  schema.time_fields = {"ts"};
  EXPECT_THAT(read_text(schema, "\xEF\xBB\xBF\"ts\",\"text\"\r\n1,\"a,\nb\"\r\n").rows,
              ElementsAre("1 input a b"));
}

TEST(Csv, BadRowsAreLocatedPastTitlesAndQuotedLineBreaks) {
  const Reading reading = read_text(schema_of({"oil"}, {"x"}),
                                    "A title\n"
                                    "time,text,x\n"
                                    "1,\"two\nlines\",1\n"
                                    "2,oil,gas,2\n"
                                    "3,oil\n"
                                    "4,caf\xE9,4\n"
                                    "5,oil,5 kg\n"
                                    "6,oil,1e30\n"
                                    "7,oil,-1e999\n"
                                    "8,oil,8\n");
  EXPECT_THAT(reading.rows, ElementsAre("1 input 1", "8 input oil 8"));
  EXPECT_THAT(reading.rejects,
              ElementsAre("5: 4 cells where the header has 3", "6: 2 cells where the header has 3",
                          StartsWith("7: not valid UTF-8"), StartsWith("8: x is \"5 kg\""),
                          StartsWith("9: x is \"1e30\", which is past the limit"),
                          StartsWith("10: x is \"-1e999\", which is past the limit")));
}

TEST(Csv, AStrayQuoteSwallowsNoRows) {
  EXPECT_THAT(read_text(schema_of({"oil"}), "time,text\n1,\"open\n2,oil\n3,\"gas\"\n4,\"again\n5,oil\n").rows,
              ElementsAre("1 input", "2 input oil", "3 input", "4 input", "5 input oil"));
}

TEST(Csv, MissingValuesKeepTheirRecord) {
  Schema schema = schema_of({}, {"x"});
  schema.missing = {"-200", "E1"};
  for (const std::string value : {"", " ", "NA", "null", "NaN", "-inf", "#N/A", "-200", "-200,0", "E1"}) {
    const Reading reading = read_text(schema, "time;node;x\n1;NA;" + value + "\n");
    EXPECT_THAT(reading.rows, ElementsAre("1 NA nan")) << value;
    EXPECT_THAT(reading.summary.notes, IsEmpty()) << value;
  }
}

TEST(Csv, NumbersReadAsTheyAreTyped) {
  const Schema schema = schema_of({}, {"x"});
  for (const std::string value :
       {"-1234.5", "(1,234.5)", "1.234,50-", "-1'234.5", "-1\u202F234,5", "－１２３４．５"}) {
    EXPECT_THAT(read_text(schema, "time;x\n1;" + value).rows, ElementsAre("1 input -1234.5")) << value;
  }
  for (const std::string value : {"10²", "1,23,4", "1.2.3", "5%", "0x10", "--1", "1 2"}) {
    EXPECT_THAT(refusal_of(schema, "time;x\n1;" + value), HasSubstr("not a plain number")) << value;
  }
}

TEST(Csv, AWordInPlaceOfANumberIsMissingAndNoted) {
  const Reading reading = read_text(schema_of({}, {"x"}), "time,x\n1,2\n2,offline\n3,#DIV/0!\n");
  EXPECT_THAT(reading.rows, ElementsAre("1 input 2", "2 input nan", "3 input nan"));
  EXPECT_THAT(reading.summary.notes, ElementsAre(AllOf(HasSubstr("\"offline\""), HasSubstr("input:3"))));
  EXPECT_THAT(refusal_of(schema_of({}, {"x"}), "time,x\n1,north\n"), HasSubstr("holds only words"));
}

TEST(Csv, TheFileSettlesWhatACommaInANumberIs) {
  const Schema schema = schema_of({}, {"x"});
  EXPECT_THAT(read_text(schema, "time;x\n1;1,234\n2;0,5\n").rows,
              ElementsAre("1 input 1.234", "2 input 0.5"));
  EXPECT_THAT(read_text(schema, "time;x\n1;1,234\n2;0.5\n").rows, ElementsAre("1 input 1234", "2 input 0.5"));
  EXPECT_THAT(read_text(schema, "time;x;y\n1;1.234;0,5\n").rows, ElementsAre("1 input 1234"));
  EXPECT_THAT(read_text(schema, "time,x\n1,1.234\n").rows, ElementsAre("1 input 1.234"));
  EXPECT_THAT(read_text(schema, "time;x\n1;1,234\n2;5\n").rejects,
              ElementsAre(HasSubstr("decimal comma or")));
}

TEST(Csv, ANumberThatIsOnlyComparedIsReadAsCarefully) {
  Schema schema;
  schema.tests = {{RecordTest::Op::greater, "n", 1000.0, {}}};
  const Reading reading = read_text(schema, "time;n\n1;1.200\n2;0,5\n3;E12\n");
  EXPECT_THAT(reading.rows, ElementsAre("1 input +", "2 input -", "3 input -"));
  EXPECT_THAT(reading.summary.notes, ElementsAre(HasSubstr("E12")));
  EXPECT_THAT(read_text(schema, "time;n\n1;1,200\n2;5\n").rejects,
              ElementsAre(HasSubstr("decimal comma or")));
}

TEST(Csv, OneColumnNeedsNoDelimiter) {
  Schema schema = schema_of({}, {"x"});
  schema.needs_time = false;
  EXPECT_THAT(read_text(schema, "x\n2,5\n1\n").rows, ElementsAre("0 input 2.5", "0 input 1"));
}

TEST(Csv, AColumnThatIsMissingOrDoubledIsRefused) {
  EXPECT_THAT(refusal_of(schema_of({}, {"tmp"}), "time,node,temp\n1,a,2\n"),
              HasSubstr("no record has the field \"tmp\"; the fields found are: time, node, temp."));
  EXPECT_THAT(refusal_of(schema_of({}, {"x"}), "when;y\n1;2,5\n"), HasSubstr("found are: when, y."));
  EXPECT_THAT(refusal_of(schema_of({}, {"x"}), "time,x,x\n1,2,3\n"), HasSubstr("several columns"));
  EXPECT_THAT(read_text(schema_of({}, {"x"}), "time,X,x\n1,2,3\n").rows, ElementsAre("1 input 3"));
}

}  // namespace
}  // namespace cbmon
