#include <fmt/core.h>
#include <gmock/gmock.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <sys/stat.h>

#include <algorithm>
#include <random>
#include <thread>

#include "cbmon/error.hpp"
#include "tests/input/folder.hpp"
#include "tests/input/reading.hpp"

namespace cbmon {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

/// A stream of many chunks, with many equal times.
struct Stream {
  explicit Stream(bool shuffled) {
    std::mt19937 random(1);
    std::vector<std::pair<std::size_t, std::string>> records;
    for (std::size_t i = 0; i < 30000; ++i) {
      const std::size_t time = shuffled ? random() % 500 : i / 60;
      const std::size_t node = random() % 300;
      const std::size_t word = random() % 5000;
      content += fmt::format("{{\"time\":{},\"node\":\"n{}\",\"text\":\"W{} oil\",\"x\":{}}}\n", time, node,
                             word, i);
      records.emplace_back(time, fmt::format("{} n{} oil w{} {}", time, node, word, i));
    }
    std::ranges::stable_sort(records, {}, [](const auto& record) { return record.first; });
    for (const auto& record : records) rows.push_back(record.second);
    schema.every_word = true;
    options.chunk_bytes = 4096;
  }

  Schema schema = schema_of({"oil"}, {"x"});
  ReaderOptions options;
  std::string content;
  Strings rows;
};

Reading read_on_threads(int threads, const Stream& stream, const std::string& path) {
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  return tbb::task_arena(threads).execute([&] { return read_files(stream.schema, {path}, stream.options); });
}

TEST(Reader, IdsDoNotDependOnThreads) {
  const Folder folder;
  for (const bool shuffled : {false, true}) {
    const Stream stream(shuffled);
    const std::string path = folder.write("stream", stream.content);
    const Reading one = read_on_threads(1, stream, path);
    const Reading many = read_on_threads(6, stream, path);
    EXPECT_EQ(many.rows, stream.rows);
    EXPECT_EQ(many.records.node, one.records.node);
    EXPECT_EQ(many.records.words, one.records.words);
    EXPECT_EQ(many.summary.nodes, one.summary.nodes);
    EXPECT_EQ(many.summary.bytes, stream.content.size());
    EXPECT_EQ(many.restarts, shuffled ? 1 : 0);
    EXPECT_EQ(many.summary.sorted, shuffled);
  }
}

TEST(Reader, SortsStablyOnDisk) {
  const Folder folder;
  Stream stream(true);
  for (const std::size_t sort_bytes : {10'000, 400'000}) {
    stream.options.sort_bytes = sort_bytes;
    EXPECT_EQ(read_files(stream.schema, {folder.write("stream", stream.content)}, stream.options).rows,
              stream.rows);
  }
}

TEST(Reader, SortsAPipeWhoseLastRecordIsEarly) {
  const Folder folder;
  Stream stream(false);
  stream.options.sort_bytes = 200'000;
  stream.rows.insert(stream.rows.begin(), "-1 late nan");
  ASSERT_EQ(mkfifo(folder.path("pipe").c_str(), 0600), 0);
  const std::jthread writer(
      [&] { return folder.write("pipe", stream.content + R"({"time":-1,"node":"late"})"); });
  const Reading reading = read_files(stream.schema, {folder.path("pipe")}, stream.options);
  EXPECT_EQ(reading.rows, stream.rows);
  EXPECT_EQ(reading.restarts, 1);
}

TEST(Reader, KeepsInputOrderWhereNoTimeIsNeeded) {
  Schema schema = schema_of({}, {"x"});
  schema.needs_time = false;
  EXPECT_THAT(read_text(schema, "time,x\n9,1\nsoon,2\n1,3\n").rows,
              ElementsAre("0 input 1", "0 input 2", "0 input 3"));
}

TEST(Reader, AFileIsANodeWhereNoFieldGivesOne) {
  const Folder folder;
  const Strings paths{folder.write("north.csv", "time,x\n1,1\n3,3\n"), folder.write("empty.csv", ""),
                      folder.write("south.jsonl", "{\"time\":1,\"y\":2}\n")};
  const Reading reading = read_files(schema_of({}, {"x", "y"}), paths);
  EXPECT_THAT(reading.rows, ElementsAre("1 north 1 nan", "1 south nan 2", "3 north 3 nan"));
  EXPECT_FALSE(reading.summary.has_node_field);

  const Strings namesakes{folder.write("a/log.csv", "time\n1\n"), folder.write("b/log.csv", "time\n2\n")};
  EXPECT_EQ(read_files({}, namesakes).summary.nodes, namesakes);
}

TEST(Reader, CanIgnoreNodes) {
  const Folder folder;
  ReaderOptions options;
  options.ignore_node = true;
  const Reading reading = read_files({}, {folder.write("log", "time,node\n1,a\n2,b\n")}, options);
  EXPECT_THAT(reading.records.node, ElementsAre(0, 0));
  EXPECT_TRUE(reading.summary.has_node_field);
}

TEST(Reader, RefusesTooManyNodes) {
  const Folder folder;
  std::string content = "time,node\n";
  for (std::uint32_t node = 0; node <= max_nodes; ++node) content += fmt::format("1,{}\n", node);
  Reader reader({}, {folder.write("log", content)});
  EXPECT_THAT([&] { reader.read([](const Records&) {}, [] {}); },
              ThrowsMessage<UsageError>(HasSubstr("limit of 1048576 nodes")));
}

TEST(Reader, PreviewsTheFirstRecordsAsTheyCome) {
  const Folder folder;
  ReaderOptions options;
  options.preview_records = 2;
  const Reading reading =
      read_files({}, {folder.write("log", "time,node\n3,a\nx,a\n2,b\ny,c\n1,c\n")}, options);
  EXPECT_THAT(reading.rows, ElementsAre("3 a", "2 b"));
  EXPECT_THAT(reading.rejects, ElementsAre(HasSubstr("3: the time \"x\"")));
}

TEST(Reader, ProgressEndsAtTheSizeOfAllFiles) {
  const Folder folder;
  Stream stream(false);
  std::pair<std::uint64_t, std::uint64_t> last;
  stream.options.progress = [&](std::uint64_t done, std::uint64_t total) { last = {done, total}; };
  read_files(stream.schema, {folder.write("a", "time,x\n0,1\n"), folder.write("b", stream.content)},
             stream.options);
  EXPECT_EQ(last.first, stream.content.size() + 11);
  EXPECT_EQ(last.second, last.first);
}

TEST(Reader, PassesOnWhatTheSinkThrows) {
  const Folder folder;
  const Stream stream(false);
  Reader reader(stream.schema, {folder.write("stream", stream.content)}, stream.options);
  EXPECT_THROW(reader.read([](const Records&) { throw std::domain_error("full"); }, [] {}),
               std::domain_error);
}

TEST(Reader, AnEmptyInputIsNoErrorButAnUnreadableOneIs) {
  for (const char* content : {"", "\n", "[]", "time,text\n"}) {
    EXPECT_THAT(read_text(schema_of({"oil"}), content).rows, IsEmpty()) << content;
  }
  EXPECT_THAT(refusal_of({}, "{\"time\":\"soon\"}\n"), HasSubstr("no record could be read"));
  const Folder folder;
  EXPECT_THROW(Reader({}, {folder.path("none")}), UsageError);
  EXPECT_THROW(Reader({}, {folder.path(".")}), UsageError);
}

TEST(Rejects, KeepEachRecordOnceThoughTheFileIsReadTwice) {
  const Folder folder;
  ReaderOptions options;
  options.rejects_path = folder.path("rejects");
  options.chunk_bytes = 1;
  const std::string path = folder.write("log", "time,node\n2,a\n,\"b\"\n1,a\n3,\xE9\n");
  EXPECT_EQ(read_files({}, {path}, options).summary.skipped, 2);

  Strings lines;
  std::ifstream file(options.rejects_path);
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  EXPECT_THAT(lines, ElementsAre(R"({"file":")" + path +
                                     R"(","line":3,"reason":"the record has no time","record":",\"b\""})",
                                 HasSubstr(R"("record_hex":"332ce9")")));
}

TEST(Rejects, NeverOverwriteAnInput) {
  const Folder folder;
  ReaderOptions options;
  options.rejects_path = folder.write("log", "time\n1\n");
  EXPECT_THROW(Reader({}, {folder.path("./log")}, options), UsageError);
  EXPECT_THAT(read_files({}, {options.rejects_path}).rows, ElementsAre("1 log"));
}

}  // namespace
}  // namespace cbmon
