#include "host/input/word_archive.hpp"

#include <gtest/gtest.h>

#include <set>

namespace cbmon {
namespace {

TEST(WordArchive, EveryIdKeepsItsTextOnDisk) {
  const std::vector<std::string> keywords{"oil", "new york"};
  WordArchive archive(keywords, 100);
  WordTable table;
  WordArchive::Translation translation;
  std::vector<std::pair<std::uint32_t, std::string>> given;
  std::set<std::uint32_t> ids_of_the;
  for (int batch = 0; batch < 500; ++batch) {
    const std::vector<std::string> words{"the", std::string(batch % 40, 'x') + std::to_string(batch), "oil"};
    std::vector<std::uint32_t> ids{table.add(words[0]), table.add(words[1]), table.add(words[2])};
    archive.translate(ids, table, translation);
    ASSERT_EQ(ids[2], 0U);
    ids_of_the.insert(ids[0]);
    for (std::size_t i = 0; i < ids.size(); ++i) given.emplace_back(ids[i], words[i]);
    ASSERT_EQ(archive.word(given[batch].first), given[batch].second);
  }
  for (const auto& [id, word] : given) ASSERT_EQ(archive.word(id), word);
  EXPECT_EQ(ids_of_the.size(), 6U);
}

}  // namespace
}  // namespace cbmon
