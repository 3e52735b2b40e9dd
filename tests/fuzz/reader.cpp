// Any file is read or refused, and how it is cut into chunks changes nothing.

#include "host/input/reader.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>

#include <algorithm>
#include <limits>

#include "cbmon/error.hpp"
#include "host/input/lists.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tests/input/folder.hpp"

namespace cbmon {
namespace {

std::string outcome(const std::string& path, std::size_t chunk_bytes) {
  Schema schema;
  schema.keywords = {"oil", "new york", "c++"};
  schema.every_word = true;
  schema.numbers = {"x"};
  schema.tests = {{RecordTest::Op::equal, "text", "oil", {}}};
  ReaderOptions options;
  options.chunk_bytes = options.sort_bytes = chunk_bytes;

  std::string text;
  Time latest = std::numeric_limits<Time>::min();
  const auto sink = [&](const Records& records) {
    for (std::size_t i = 0; i < records.size(); ++i) {
      require(records.time[i] >= latest, "times ascend");
      latest = records.time[i];
      const auto words = records.words_of(i);
      require(std::adjacent_find(words.begin(), words.end(), std::greater_equal<>()) == words.end(),
              "ids ascend");
      text += fmt::format("{} {} {} {} {}\n", latest, records.node[i], fmt::join(words, ","),
                          records.values[i], records.passed(i, 0));
    }
  };
  try {
    Reader reader(schema, {path}, options);
    reader.read(sink, [&] {
      text.clear();
      latest = std::numeric_limits<Time>::min();
    });
    for (const Reject& reject : reader.summary().first_rejects)
      text += fmt::format("{} {}\n", reject.line, reject.cause);
  } catch (const UsageError&) {
    return "refused";
  }
  return text;
}

void read_as_list(const std::string& path) {
  try {
    for (const ListRow& row : read_csv_rows(path)) require(!row.cells.back().empty(), "rows end with a cell");
  } catch (const UsageError&) {
    return;
  }
}

}  // namespace
}  // namespace cbmon

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  static const cbmon::Folder folder;
  const std::string path = folder.write("input", cbmon::as_text(data, size));
  cbmon::require(cbmon::outcome(path, 1 << 16) == cbmon::outcome(path, 1 + size % 7),
                 "chunks change nothing");
  cbmon::read_as_list(path);
  return 0;
}
