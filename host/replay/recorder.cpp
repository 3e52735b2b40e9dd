#include "host/replay/recorder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "cbmon/error.hpp"
#include "host/replay/identity.hpp"
#include "host/text/keyword.hpp"
#include "host/text/sort_ids.hpp"

namespace cbmon {
namespace {

constexpr std::uint32_t unknown = WordTable::none;
constexpr std::uint32_t dropped = unknown - 1;
/// Smaller stretches are joined.
constexpr std::size_t least_stretch = 1024;

std::uint64_t fresh_number() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

std::uint32_t intern(std::string_view name, WordTable& ids, std::deque<std::string>& names) {
  const std::uint32_t id = ids.add(name);
  if (id == names.size()) names.emplace_back(name);
  return id;
}

/// Works out each id's replacement once.
template <class Translate>
std::uint32_t translated(std::uint32_t id, std::vector<std::uint32_t>& known, const Translate& translate) {
  if (id >= known.size()) known.resize(id + std::size_t{1}, unknown);
  if (known[id] == unknown) known[id] = translate(id);
  return known[id];
}

template <class Translate>
void replace_words(Records& records, std::vector<std::uint32_t>& known, const Translate& translate) {
  std::uint32_t read = 0;
  std::uint32_t kept = 0;
  for (std::size_t record = 0; record < records.size(); ++record) {
    const std::uint32_t start = kept;
    for (; read < records.word_start[record + 1]; ++read) {
      const std::uint32_t id = translated(records.words[read], known, translate);
      if (id != dropped) records.words[kept++] = id;
    }
    records.word_start[record + 1] = kept;
    sort_ids({records.words.data() + start, kept - start});
  }
  records.words.resize(kept);
}

/// A table of `rows` rows whose columns are `from`, rearranged to the columns `to`.
template <class Item>
std::vector<Item> with_columns(const std::vector<Item>& cells, std::size_t rows,
                               const std::vector<std::string>& from, const std::vector<std::string>& to,
                               Item blank) {
  std::vector<Item> table(rows * to.size(), blank);
  for (std::size_t column = 0; column < to.size(); ++column) {
    const std::size_t source = std::ranges::find(from, to[column]) - from.begin();
    if (source == from.size()) continue;
    for (std::size_t row = 0; row < rows; ++row)
      table[row * to.size() + column] = cells[row * from.size() + source];
  }
  return table;
}

}  // namespace

Recorder::Recorder(const Schema& schema, const History& earlier)
    : serial_(fresh_number()), every_word_(schema.every_word) {
  history_.edition = serial_;
  HistoryNames& names = history_.names;
  for (const std::string& keyword : schema.keywords) word_id(keyword);
  names.keywords = static_cast<std::uint32_t>(schema.keywords.size());
  names.numbers = schema.numbers;
  for (const RecordTest& test : schema.tests) names.tests.push_back(identity_of(test));
  take_over(earlier);
  first_names_ = name_count();
}

void Recorder::take_over(const History& earlier) {
  const HistoryNames& old = earlier.names;
  const HistoryNames& names = history_.names;
  Renaming nodes{[&](std::uint32_t id) -> std::string_view { return old.nodes.at(id); }};
  std::vector<std::uint32_t> known_words;
  const std::vector<std::uint32_t> phrases =
      phrases_of({old.words.begin(), old.words.begin() + old.keywords});
  const auto new_word = [&](std::uint32_t id) {
    if (every_word_ && !std::ranges::binary_search(phrases, id)) return word_id(old.words.at(id));
    const std::uint32_t keyword = word_ids_.find(old.words.at(id));
    return keyword < names.keywords ? keyword : dropped;
  };
  for (const Stretch& stretch : earlier.stretches) {
    auto records = std::make_shared<Records>(*stretch.records);
    rename_nodes(*records, nodes);
    replace_words(*records, known_words, new_word);
    records->values =
        with_columns(records->values, records->size(), old.numbers, names.numbers, std::nan(""));
    records->passes = with_columns(records->passes, records->size(), old.tests, names.tests, std::uint8_t{0});
    records->value_width = names.numbers.size();
    records->test_width = names.tests.size();
    add({stretch.generation, std::move(records)});
  }
}

std::vector<std::uint32_t>& Recorder::known_ids(Renaming& renaming) const {
  if (std::exchange(renaming.recorder, serial_) != serial_) renaming.ids.clear();
  return renaming.ids;
}

void Recorder::rename_words(Records& records, Renaming& words) {
  if (!every_word_) return;  // keywords have the schema's ids everywhere
  replace_words(records, known_ids(words), [&](std::uint32_t id) { return word_id(words.spelling(id)); });
}

void Recorder::rename_nodes(Records& records, Renaming& nodes) {
  const auto node_id = [&](std::uint32_t id) {
    return intern(nodes.spelling(id), node_ids_, history_.names.nodes);
  };
  std::vector<std::uint32_t>& known = known_ids(nodes);
  for (std::uint32_t& node : records.node) node = translated(node, known, node_id);
  if (node_ids_.size() > max_nodes) {
    throw UsageError(
        fmt::format("more than the limit of {} nodes; choose another node field, or use --nodes", max_nodes));
  }
}

std::uint32_t Recorder::word_id(std::string_view word) {
  return intern(word, word_ids_, history_.names.words);
}

void Recorder::add(Stretch stretch) {
  constexpr std::uint64_t weight_of_a_stretch = 16;
  weight_ += stretch.records->size() + weight_of_a_stretch;
  history_.stretches.push_back(std::move(stretch));
}

bool Recorder::overgrown() const {
  constexpr std::uint64_t least_growth = 1 << 14;
  return weight_ > kept_weight_ + kept_weight_ / 2 + least_growth;
}

bool Recorder::bloated() const {
  constexpr std::size_t least_growth = 100'000;
  return name_count() > 2 * first_names_ + least_growth;
}

void Recorder::keep_only(const std::vector<std::uint8_t>& needed) {
  std::vector<Stretch> all = std::exchange(history_.stretches, {});
  history_.edition = fresh_number();
  weight_ = 0;
  std::uint32_t generation = 0;
  Records pieces;
  const auto end_joined = [&] {
    if (!pieces.empty()) add({generation, std::make_shared<const Records>(pieces)});
    pieces.clear();
  };
  auto flags = needed.begin();
  for (Stretch& stretch : all) {
    const auto start = flags;
    const auto end = flags += static_cast<std::ptrdiff_t>(stretch.records->size());
    const bool whole = stretch.records->size() >= least_stretch && std::find(start, end, 0) == end;
    if (whole || stretch.generation != generation || pieces.size() >= least_stretch) end_joined();
    generation = stretch.generation;
    if (whole) {
      add(std::move(stretch));
      continue;
    }
    for (auto first = std::find(start, end, 1); first != end;) {
      const auto last = std::find(first, end, 0);
      pieces.append(*stretch.records, first - start, last - start);
      first = std::find(last, end, 1);
    }
  }
  end_joined();
  kept_weight_ = weight_;
}

}  // namespace cbmon
