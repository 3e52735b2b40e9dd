#include "host/input/lists.hpp"

#include <gmock/gmock.h>

#include "cbmon/error.hpp"
#include "tests/input/folder.hpp"

namespace cbmon {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Lists, PairsReadAlikeInEveryDialect) {
  const Folder folder;
  for (const std::string_view content :
       {"a,b\n\nc,d e"sv, "\xEF\xBB\xBF\"a\",\"b\"\r\n,\r\nc , \"d e\" \r\n"sv, "a;b;\r\rc;d e;\r"sv,
        "\xFF\xFE"
        "a\0\t\0b\0\n\0\n\0c\0\t\0d\0 \0e\0"sv}) {
    EXPECT_THAT(read_csv_rows(folder.write("pairs.csv", content)),
                ElementsAre(FieldsAre(1, ElementsAre("a", "b")), FieldsAre(3, ElementsAre("c", "d e"))));
  }
}

TEST(Lists, LinesKeepTheirCommas) {
  const Folder folder;
  EXPECT_THAT(read_lines(folder.write("words.txt", " 1,000 \r\n\r\n\"a \"\"b\"\"\"")),
              ElementsAre(FieldsAre(1, ElementsAre("1,000")), FieldsAre(3, ElementsAre("a \"b\""))));
}

TEST(Lists, ErrorsNameFileAndLine) {
  const Folder folder;
  EXPECT_THAT([&] { return read_lines(folder.write("words.txt", "tea\ncaf\xE9\n")); },
              ThrowsMessage<UsageError>(HasSubstr("words.txt:2: not valid UTF-8")));
  EXPECT_THAT([&] { return read_lines(folder.path("none.txt")); },
              ThrowsMessage<UsageError>(HasSubstr("none.txt: No such file")));
}

}  // namespace
}  // namespace cbmon
