#include "tests/input/reading.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "cbmon/error.hpp"
#include "tests/input/folder.hpp"

namespace cbmon {
namespace {

std::string describe(const Reader& reader, const Records& records, std::size_t i) {
  std::string row =
      fmt::format("{} {}", static_cast<double>(records.time[i]) / 1e9, reader.node_name(records.node[i]));
  for (const std::uint32_t id : records.words_of(i)) row += fmt::format(" {}", reader.word(id));
  for (const double value : records.values_of(i)) row += fmt::format(" {}", value);
  for (std::size_t test = 0; test < records.test_width; ++test) row += records.passed(i, test) ? " +" : " -";
  return row;
}

}  // namespace

Reading read_files(const Schema& schema, const Strings& paths, const ReaderOptions& options) {
  Reading reading;
  Reader reader(schema, paths, options);
  reader.read(
      [&](const Records& records) {
        EXPECT_FALSE(records.empty());
        reading.records.append(records, 0, records.size());
        for (std::size_t i = 0; i < records.size(); ++i) reading.rows.push_back(describe(reader, records, i));
      },
      [&] {
        reading.records.clear();
        reading.rows.clear();
        ++reading.restarts;
      });
  reading.summary = reader.summary();
  EXPECT_EQ(reading.summary.records, reading.rows.size());
  for (const Reject& reject : reading.summary.first_rejects) {
    reading.rejects.push_back(fmt::format("{}: {}", reject.line, reject.cause));
  }
  return reading;
}

Reading read_text(const Schema& schema, std::string_view content) {
  const Folder folder;
  const Strings paths{folder.write("input", content)};
  Reading reading = read_files(schema, paths);
  ReaderOptions options;
  options.chunk_bytes = 1;
  const Reading in_pieces = read_files(schema, paths, options);
  EXPECT_EQ(in_pieces.rows, reading.rows);
  EXPECT_EQ(in_pieces.rejects, reading.rejects);
  return reading;
}

std::string refusal_of(const Schema& schema, std::string_view content) {
  try {
    read_text(schema, content);
  } catch (const UsageError& error) {
    return error.what();
  }
  return {};
}

Schema schema_of(Strings keywords, Strings numbers) {
  Schema schema;
  schema.keywords = std::move(keywords);
  schema.numbers = std::move(numbers);
  return schema;
}

}  // namespace cbmon
