#include <gmock/gmock.h>

#include <cstdlib>

#include "tests/input/reading.hpp"

namespace cbmon {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr Time second = 1'000'000'000;
constexpr Time day = 1'711'756'800 * second;  // 2024-03-30
constexpr Time evening = day + (17 * 3600 + 4 * 60) * second;

Time time_of(const std::string& text, const Schema& schema = {}) {
  return read_text(schema, R"({"time":")" + text + "\"}").records.time.at(0);
}

Schema with_format(const char* format, const char* zone = "") {
  Schema schema;
  schema.time_format = format;
  schema.time_zone = zone;
  return schema;
}

TEST(Times, TheUsualFormsAgree) {
  for (const char* text : {"2024-03-30T17:04:00Z",
                           "2024-03-30 17:04:00",
                           "2024-03-30T17:04",
                           "2024-03-30T17:04Z",
                           "2024-03-30T19:04:00+02:00",
                           "2024-03-30T12:34:00.000-0430",
                           "2024-03-30 18:04:00+01",
                           "2024-03-30 18:04:00 +0100",
                           "2024-03-30 17:04:00 UTC",
                           "20240330T170400Z",
                           "2024/3/30 17:04",
                           "Sat, 30 Mar 2024 17:04:00 GMT",
                           "30 Mar 2024 13:04:00 EDT",
                           "Sat, 30 Mar 2024 18:04:00 +0100 (CET)",
                           "[30/Mar/2024:10:04:00 -0700]",
                           "Sat Mar 30 17:04:00 +0000 2024",
                           "Sat Mar 30 17:04:00 2024",
                           "March 30, 2024 5:04 PM",
                           "3/30/2024 5:04:00 PM",
                           "30.03.2024 17:04",
                           "1711818240",
                           "1711818240000",
                           "1711818240000000",
                           "1711818240000000000",
                           "1711818240.0",
                           "1.71181824e9"}) {
    EXPECT_NO_THROW(EXPECT_EQ(time_of(text), evening) << text) << text;
  }
  for (const char* text : {"2024-03-30", "30-Mar-2024", "30/03/2024"}) EXPECT_EQ(time_of(text), day) << text;
}

TEST(Times, FractionsAreExact) {
  EXPECT_EQ(time_of("2024-03-30T17:04:00.123456789Z"), evening + 123'456'789);
  EXPECT_EQ(time_of("2024-03-30 17:04:00,25"), evening + 250'000'000);
  EXPECT_EQ(time_of("1711818240.000000001"), evening + 1);
  EXPECT_EQ(time_of("1711818240000000001"), evening + 1);
  EXPECT_EQ(time_of("1711818240000.5"), evening + 500'000);
}

TEST(Times, MayPrecede1970) {
  EXPECT_EQ(time_of("1969-12-31T23:59:58.5Z"), -1'500'000'000);
  EXPECT_EQ(time_of("-1.5"), -1'500'000'000);
  EXPECT_EQ(time_of("31 Dec 1969 23:59:58.5"), -1'500'000'000);
}

TEST(Times, TheMachinesZoneChangesNothing) {
  setenv("TZ", "Europe/Berlin", 1);
  tzset();
  EXPECT_EQ(time_of("2025-10-26T02:30:00+01:00") - time_of("2025-10-26T02:30:00+02:00"), 3600 * second);
  EXPECT_EQ(time_of("2024-03-30 17:04:00"), evening);
  EXPECT_EQ(time_of("30 Mar 2024 17:04"), evening);
  unsetenv("TZ");
}

TEST(Times, TheZoneAppliesWhereATimeNamesNone) {
  const Schema rome = with_format("", "Europe/Rome");
  EXPECT_EQ(time_of("2024-03-30 18:04:00", rome), evening);
  EXPECT_EQ(time_of("2024-03-31 19:04", rome), evening + 86400 * second);
  EXPECT_EQ(time_of("2024-03-30T17:04:00Z", rome), evening);
  EXPECT_EQ(time_of("2024-03-30 22:34:00", with_format("", "+05:30")), evening);
  EXPECT_THAT(refusal_of(with_format("", "Mars/Olympus"), ""), HasSubstr("time_zone \"Mars/Olympus\""));
}

TEST(Times, AnHourThatOccursTwiceIsTheFirstAndIsNoted) {
  const Reading reading = read_text(with_format("", "Europe/Rome"),
                                    "time\n2025-10-26 02:30:00\n2025-10-26 02:30\n2025-10-26 02:30+02:00\n");
  EXPECT_THAT(reading.records.time, testing::Each(time_of("2025-10-26T00:30:00Z")));
  EXPECT_THAT(reading.summary.notes, ElementsAre(HasSubstr("taken as the first: 2;")));
}

TEST(Times, FollowTheGivenFormat) {
  EXPECT_EQ(time_of("202403301704", with_format("%Y%m%d%H%M")), evening);
  EXPECT_EQ(time_of("03/30/24 17:04:00.5 GMT", with_format("%m/%d/%y %H:%M:%S.%f %Z")), evening + second / 2);
  EXPECT_THAT(refusal_of(with_format("%d/%m/%Y"), R"({"time":"2024-03-30"})"),
              HasSubstr("does not fit time_format"));
  EXPECT_THAT(refusal_of(with_format("DD/MM/YYYY"), ""), HasSubstr("has no % directive"));
  EXPECT_THAT(refusal_of(with_format("%Y-%j"), ""), HasSubstr("%j"));
}

TEST(Times, MayBeInSeveralColumns) {
  Schema schema = with_format("%d/%m/%Y %H.%M.%S");
  schema.time_fields = {"Date", "Time"};
  EXPECT_THAT(read_text(schema, "Date;Time\n30/03/2024;17.04.00\n").records.time, ElementsAre(evening));
  schema = {};
  schema.time_fields = {"year", "month", "day", "hour"};
  const Reading reading = read_text(schema, "year,month,day,hour\n2024,3,30,1\n2024,,3,4\n");
  EXPECT_THAT(reading.records.time, ElementsAre(day + 3600 * second));
  EXPECT_THAT(reading.rejects, ElementsAre("3: the record has no time"));
}

TEST(Times, DayFirstIsSettledByTheFileOrNotAtAll) {
  std::string content = "time,x\n01/01/2024,0\n";
  for (int i = 0; i < 30000; ++i) content += "02/03/2024,0\n";
  EXPECT_EQ(read_text({}, content + "30/03/2024,0\n").records.time[1], time_of("2024-03-02"));
  EXPECT_EQ(read_text({}, content + "03/30/2024,0\n").records.time[1], time_of("2024-02-03"));
  EXPECT_THAT(refusal_of({}, content), AllOf(HasSubstr("input:3:"), HasSubstr("set time_format")));
  EXPECT_THAT(read_text({}, "time,x\n30/03/2024,0\n03/30/2024,0\n").rejects,
              ElementsAre(HasSubstr("3: the time")));
}

TEST(Times, ImpossibleOrDistantOnesAreLeftOut) {
  const auto rejects = [](const std::string& text) {
    return read_text({}, "time;x\n1;0\n" + text + ";0\n").rejects;
  };
  for (const char* text :
       {"9999-12-31T23:59:59Z", "0001-01-01", "99999999999", "1e40", "-9223372036854775808"}) {
    EXPECT_THAT(rejects(text), ElementsAre(HasSubstr("outside the years 1700 to 2249"))) << text;
  }
  for (const char* text : {"2023-02-29T00:00:00Z", "2024-01-01T25:00:00Z", "2024-01-01 10:00:00 CST",
                           "01/02/03", "17:04", "soon"}) {
    EXPECT_THAT(rejects(text), ElementsAre(HasSubstr("not a valid time"))) << text;
  }
}

}  // namespace
}  // namespace cbmon
