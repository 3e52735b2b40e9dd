#include "host/discovery/holders.hpp"

#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

namespace cbmon {

std::vector<std::uint32_t> count_holders(const Window& window, std::size_t words,
                                         std::span<const KeywordPair> pairs) {
  std::vector<std::uint8_t> wanted(words);
  boost::unordered_flat_map<KeywordPair, std::uint32_t> places;
  for (std::uint32_t place = 0; place < pairs.size(); ++place) {
    wanted[pairs[place].first] = wanted[pairs[place].second] = 1;
    places.emplace(pairs[place], place);
  }

  std::vector<std::uint32_t> holders(pairs.size());
  boost::unordered_flat_set<std::pair<std::uint32_t, std::uint32_t>> counted;  // places and nodes
  std::vector<std::uint32_t> present;
  window.for_each_record([&](const Records& records, std::size_t record) {
    present.clear();
    for (const std::uint32_t word : records.words_of(record)) {
      if (wanted[word] == 0) continue;
      for (const std::uint32_t earlier : present) {
        const auto found = places.find({earlier, word});
        if (found != places.end() && counted.emplace(found->second, records.node[record]).second)
          ++holders[found->second];
      }
      present.push_back(word);
    }
  });
  return holders;
}

}  // namespace cbmon
