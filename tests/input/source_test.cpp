#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <zlib.h>
#include <zstd.h>

#include <sstream>

#include "host/input/limits.hpp"
#include "tests/input/folder.hpp"
#include "tests/input/reading.hpp"

namespace cbmon {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string gzip(const std::string& text) {
  const Folder folder;
  gzFile file = gzopen(folder.path("packed").c_str(), "wb");
  gzfwrite(text.data(), 1, text.size(), file);
  gzclose(file);
  std::ostringstream packed;
  packed << std::ifstream(folder.path("packed"), std::ios::binary).rdbuf();
  return packed.str();
}

std::string zstd(const std::string& text) {
  std::string packed(ZSTD_compressBound(text.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), 1));
  return packed;
}

/// Rows whose cells differ if they are cut short.
std::string rows(int first, int last) {
  std::string text;
  for (int i = first; i < last; ++i) text += fmt::format("{},\"a\nb\",123456\n", i);
  return text;
}

const char* const header = "time,text,x\n";

TEST(Source, ReadsArchivesJoinedEndToEnd) {
  const Schema schema = schema_of({"b"}, {"x"});
  const Reading plain = read_text(schema, header + rows(0, 40000));
  ASSERT_EQ(plain.rows.size(), 40000);
  for (const auto pack : {gzip, zstd}) {
    const Reading reading = read_text(schema, pack(header + rows(0, 20000)) + pack(rows(20000, 40000)));
    EXPECT_EQ(reading.rows, plain.rows);
    EXPECT_THAT(reading.rejects, IsEmpty());
  }
}

TEST(Source, ACutOffArchiveGivesItsWholeRecordsAndIsReported) {
  for (const auto pack : {gzip, zstd}) {
    const std::string packed = pack(header + rows(0, 40000));
    const Reading reading = read_text(schema_of({}, {"x"}), packed.substr(0, packed.size() / 2));
    EXPECT_GT(reading.rows.size(), 5000);
    EXPECT_THAT(reading.records.values, testing::Each(123456));
    EXPECT_THAT(reading.rejects,
                ElementsAre(HasSubstr(fmt::format("{}: the file is cut off", 2 * reading.rows.size() + 2))));
  }
  EXPECT_THAT(refusal_of({}, gzip(header).substr(0, 10)), HasSubstr("cut off"));
}

TEST(Source, AWrongChecksumIsReported) {
  std::string packed = gzip(header + rows(0, 10));
  packed[packed.size() - 6] ^= 1;
  EXPECT_THAT(read_text({}, packed).rejects, ElementsAre(HasSubstr("damaged (incorrect data check)")));
}

TEST(Source, ReadsUtf16ThatHasItsMark) {
  std::string wide = "\xFF\xFE";
  for (const char c : header + rows(0, 20000) + "20000,\xE9,1") wide.append({c, '\0'});
  const Reading reading = read_text(schema_of({"é"}), wide);
  EXPECT_EQ(reading.rows.size(), 20001);
  EXPECT_EQ(reading.rows.back(), "20000 input é");
  EXPECT_THAT(refusal_of({}, wide.substr(2)), HasSubstr("UTF-16"));
}

TEST(Source, NamesFormatsThatItCannotRead) {
  EXPECT_THAT(refusal_of({}, "PK\3\4\0\0"sv), HasSubstr("spreadsheet"));
}

TEST(Source, ARecordPastTheLimitIsLeftOut) {
  const auto record = [](int time, std::size_t size) {
    return fmt::format("{{\"time\":{},\"text\":\"{:>{}}\"}}\n", time, "oil", size);
  };
  const Reading reading =
      read_text(schema_of({"oil"}),
                record(1, max_record_bytes - 100) + record(2, max_record_bytes) + record(3, 3) + "{\n");
  EXPECT_THAT(reading.rows, ElementsAre("1 input oil", "3 input oil"));
  EXPECT_THAT(reading.rejects,
              ElementsAre("2: a record is longer than the limit of 16 MiB", HasSubstr("4: ")));
}

/// Prints the refusal of `content` and exits, unless that takes 1 GiB or half a minute.
[[noreturn]] void refuse_under_caps(const std::string& content) {
#ifndef __SANITIZE_ADDRESS__  // which reserves terabytes
  const rlimit memory{1 << 30, 1 << 30};
  setrlimit(RLIMIT_DATA, &memory);
#endif
  const rlimit seconds{30, 30};
  setrlimit(RLIMIT_CPU, &seconds);
  std::fputs(refusal_of({}, content).c_str(), stderr);
  std::_Exit(0);
}

TEST(SourceDeathTest, ALineOf160GigabytesIsRefusedQuickly) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const std::string piece = zstd(std::string(max_record_bytes, 'x'));
  std::string packed = zstd("time,text\n1,");
  for (int i = 0; i < 10000; ++i) packed += piece;
  EXPECT_EXIT(refuse_under_caps(packed), testing::ExitedWithCode(0), "longer than the limit of 16 MiB");
}

}  // namespace
}  // namespace cbmon
