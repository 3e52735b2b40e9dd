#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <deque>
#include <map>
#include <numeric>
#include <random>
#include <set>

#include "kernels/sparse/counts.hpp"
#include "tests/support/outcome.hpp"
#include "tests/support/pair_streams.hpp"

namespace cbmon::testing {
namespace {

/// The same counts in a map.
struct PlainCounts {
  std::uint32_t notable;
  std::map<KeywordPair, std::uint32_t> counts;
  std::set<KeywordPair> changed;
  std::vector<KeywordPair> risen;

  void add(const Records& records, int step) {
    for (std::size_t record = 0; record < records.size(); ++record) {
      const auto words = records.words_of(record);
      for (std::size_t i = 0; i < words.size(); ++i) {
        for (const std::uint32_t partner : words.subspan(i + 1)) count({words[i], partner}, step);
      }
    }
  }

  void count(KeywordPair pair, int step) {
    changed.insert(pair);
    const std::uint32_t now = counts[pair] += step;
    if (now == 0) counts.erase(pair);
    if (step > 0 && now == notable) risen.push_back(pair);
  }
};

/// The vocabulary moves on, so that slots fall out of use.
Records drifting_records(std::mt19937& random, std::uint32_t tick, std::size_t count) {
  Records records;
  for (; count > 0; --count) {
    std::set<std::uint32_t> words;
    for (auto left = random() % 14; left > 0; --left)
      words.insert(7 * tick + static_cast<std::uint32_t>(random() % 60));
    add_record(records, 0, 0, {words.begin(), words.end()});
  }
  return records;
}

void expect_the_counts_of_a_map(Backend backend) {
  std::mt19937 random(9);
  const auto counts = make_sparse_counts(backend, 3);
  PlainCounts plain{3, {}, {}, {}};
  std::map<KeywordPair, std::uint32_t> versions;
  std::deque<Records> window(4);
  for (std::uint32_t tick = 0; tick < 44; ++tick, window.pop_front()) {
    window.push_back(drifting_records(random, tick, tick < 40 ? random() % 150 : 0));
    std::vector<KeywordPair> risen;
    counts->apply(batch_of(window.back()), batch_of(window.front()), risen);
    plain.add(window.front(), -1);
    plain.add(window.back(), 1);
    std::ranges::sort(risen);
    std::ranges::sort(plain.risen);
    ASSERT_EQ(risen, std::exchange(plain.risen, {}));
    ASSERT_EQ(counts->size(), plain.counts.size());

    const std::vector<KeywordPair> pairs(plain.changed.begin(), plain.changed.end());
    plain.changed.clear();
    std::vector<SparseCount> read(pairs.size());
    counts->read(pairs, read);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      ASSERT_EQ(read[i].records, plain.counts.contains(pairs[i]) ? plain.counts[pairs[i]] : 0);
      if (read[i].records == 0) continue;
      ASSERT_NE(std::exchange(versions[pairs[i]], read[i].version), read[i].version);
    }
  }
  EXPECT_EQ(counts->size(), 0U);
}

TEST(SparseCounts, AgreeWithAMapOnEveryBackEnd) {
  for (const Backend backend : available_backends()) {
    SCOPED_TRACE(name_of(backend));
    expect_the_counts_of_a_map(backend);
  }
}

TEST(SparseCounts, TakeARecordWithMorePairsThanOneLaunchOnEveryBackEnd) {
  std::vector<std::uint32_t> words(1600);
  std::iota(words.begin(), words.end(), 0U);
  Records records;
  add_record(records, 0, 0, words);
  add_record(records, 0, 0, {1598, 1599});
  for (const Backend backend : available_backends()) {
    const auto counts = make_sparse_counts(backend, 2);
    std::vector<KeywordPair> risen;
    EXPECT_EQ(counts->apply(batch_of(records), batch_of(Records{}), risen), 1600U * 1599 / 2 + 1);
    EXPECT_EQ(counts->size(), 1600U * 1599 / 2);
    EXPECT_THAT(risen, ::testing::ElementsAre(KeywordPair{1598, 1599}));
    counts->apply(batch_of(Records{}), batch_of(records), risen);
    EXPECT_EQ(counts->size(), 0U);
  }
}

}  // namespace
}  // namespace cbmon::testing
