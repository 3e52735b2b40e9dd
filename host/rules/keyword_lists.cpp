#include "host/rules/keyword_lists.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "cbmon/error.hpp"
#include "host/input/lists.hpp"
#include "host/rules/ascii.hpp"
#include "host/rules/mistake.hpp"
#include "host/text/unicode.hpp"

namespace cbmon {
namespace {

/// The rows of a list, less its comments, and what is to be said of them.
class ListRows {
 public:
  ListRows(std::string path, std::vector<ListRow> (*read)(const std::string&)) : path_(std::move(path)) {
    try {
      rows_ = read(path_);
    } catch (const UsageError& error) {
      throw Mistake(error.what());
    }
    // The space sets a comment apart from a hashtag.
    std::erase_if(rows_, [](const ListRow& row) { return row.cells[0].starts_with("# "); });
  }

  [[nodiscard]] std::span<const ListRow> rows() const { return rows_; }

  [[noreturn]] void refuse(const ListRow& row, std::string_view cause) const {
    throw Mistake(fmt::format("{}:{}: {}", path_, row.line, cause));
  }
  [[noreturn]] void refuse_empty(std::string_view remedy) const {
    throw Mistake(fmt::format("{} lists nothing to watch; {}", path_, remedy));
  }

  Keyword keyword(const ListRow& row, std::size_t cell, SchemaBuilder& schema) const {
    try {
      return {schema.keyword(row.cells[cell]), row.cells[cell]};
    } catch (const Mistake& mistake) {
      refuse(row, mistake.what());
    }
  }

  /// Tells the user once, however many rules name the list.
  void note_left_out(const std::vector<std::size_t>& lines, std::string_view what,
                     std::vector<std::string>& notes) const {
    if (lines.empty()) return;
    std::string note = fmt::format("{}:{}: left out {}", path_, lines[0], what);
    if (lines.size() > 1) note += fmt::format(", and {} more", lines.size() - 1);
    if (std::ranges::find(notes, note) == notes.end()) notes.push_back(note);
  }

 private:
  std::string path_;
  std::vector<ListRow> rows_;
};

/// Whether `cell` is `a`, `word_a`, `Keyword 1` or the like, given the column's letter and digit.
bool is_heading(std::string_view cell, std::string_view letter, std::string_view digit) {
  std::string heading = to_lower(cell);
  if (heading == letter) return true;
  std::erase_if(heading, [](char c) { return c == ' ' || c == '_' || c == '-'; });
  return std::ranges::any_of(
      std::array<std::string_view, 3>{"word", "keyword", "term"}, [&](std::string_view stem) {
        return heading.starts_with(stem) &&
               (heading.substr(stem.size()) == letter || heading.substr(stem.size()) == digit);
      });
}

/// Where a list's pairs are.
struct PairTable {
  std::span<const ListRow> rows;
  std::size_t a = 0;
  std::size_t b = 1;
  std::size_t width = 2;  ///< more only where a header names further columns, which are ignored
};

/// Follows the header, if there is one, and skips any title above it.
PairTable find_pairs(std::span<const ListRow> rows) {
  const auto header = std::ranges::find_if(rows, [](const ListRow& row) { return row.cells.size() > 1; });
  if (header == rows.end()) return {rows};
  const std::vector<std::string>& cells = header->cells;
  const auto column = [&](std::string_view letter, std::string_view digit) -> std::size_t {
    return std::ranges::find_if(cells, [&](const auto& cell) { return is_heading(cell, letter, digit); }) -
           cells.begin();
  };
  const PairTable table{{header + 1, rows.end()}, column("a", "1"), column("b", "2"), cells.size()};
  return std::max(table.a, table.b) < table.width ? table : PairTable{rows};
}

}  // namespace

std::vector<Keyword> KeywordLists::read_keywords(const std::string& name) {
  const ListRows list(rules_.files.emplace_back(folder_ / name), read_lines);
  std::vector<Keyword> keywords;
  std::unordered_set<std::uint32_t> seen;
  std::vector<std::size_t> repeats;
  for (const ListRow& row : list.rows()) {
    Keyword keyword = list.keyword(row, 0, schema_);
    if (seen.insert(keyword.id).second) {
      keywords.push_back(std::move(keyword));
    } else {
      repeats.push_back(row.line);
    }
  }
  if (keywords.empty()) list.refuse_empty("write one keyword a line");
  list.note_left_out(repeats, "a repeated keyword", rules_.notes);
  return keywords;
}

PairSet KeywordLists::read_pairs(const std::string& name) {
  const ListRows list(rules_.files.emplace_back(folder_ / name), read_csv_rows);
  PairSet set;
  std::unordered_map<std::string_view, std::uint32_t> spellings;
  const auto index_of = [&](const ListRow& row, std::size_t cell) {
    const auto [entry, is_new] =
        spellings.try_emplace(row.cells[cell], static_cast<std::uint32_t>(set.keywords.size()));
    if (is_new) set.keywords.push_back(list.keyword(row, cell, schema_));
    return entry->second;
  };

  std::unordered_set<std::uint64_t> seen(list.rows().size());
  std::vector<std::size_t> repeats;
  std::vector<std::size_t> twins;
  const PairTable table = find_pairs(list.rows());
  for (const ListRow& row : table.rows) {
    if (row.cells.size() <= std::max(table.a, table.b) || row.cells.size() > table.width) {
      list.refuse(
          row,
          fmt::format("expected two keywords, as in `oil,opec`, and found {}, from `{}` on; a keyword "
                      "with a comma goes in \"quotes\", and a title or more columns need the header `a,b`",
                      row.cells.size(), excerpt(row.cells[0])));
    }
    const std::uint32_t a = index_of(row, table.a);
    const std::uint32_t b = index_of(row, table.b);
    const auto [low, high] = std::minmax(set.keywords[a].id, set.keywords[b].id);
    if (low == high) {
      twins.push_back(row.line);
    } else if (seen.insert(std::uint64_t{high} << 32U | low).second) {
      set.pairs.emplace_back(a, b);
    } else {
      repeats.push_back(row.line);
    }
  }
  if (set.pairs.empty()) list.refuse_empty("write two different keywords a line, as in `oil,opec`");
  list.note_left_out(repeats, "a repeated pair", rules_.notes);
  list.note_left_out(twins, "a keyword paired with itself", rules_.notes);
  return set;
}

}  // namespace cbmon
