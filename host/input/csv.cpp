#include "host/input/csv.hpp"

#include <algorithm>
#include <bit>

#include "host/input/limits.hpp"
#include "host/input/strings.hpp"
#include "host/text/bytes.hpp"

namespace cbmon {
namespace {

constexpr std::size_t none = std::string_view::npos;

std::size_t skip_spaces(std::string_view text, std::size_t at) {
  while (at < text.size() && (text[at] == ' ' || text[at] == '\r')) ++at;
  return at;
}

bool starts_cell(std::string_view text, std::size_t at, char delimiter) {
  while (at > 0 && (text[at - 1] == ' ' || text[at - 1] == '\r')) --at;
  return at == 0 || text[at - 1] == delimiter || text[at - 1] == '\n';
}

struct QuotedCell {
  std::size_t close = none;  ///< the closing quote; none if the cell is not quoted after all
  std::size_t end = 0;       ///< the byte that settled this, or the size of the text if more is needed
};

/// Follows the cell that starts with the quote at `open`.
QuotedCell follow_quote(std::string_view text, std::size_t open, char delimiter) {
  const std::string_view reach = text.substr(0, open + max_record_bytes / 2);
  std::size_t close = reach.find('"', open + 1);
  while (close != none && close + 1 < text.size() && text[close + 1] == '"')
    close = reach.find('"', close + 2);
  if (close == none) return {none, reach.size()};
  const std::size_t end = skip_spaces(text, close + 1);
  const bool ends_cell = end == text.size() || text[end] == delimiter || text[end] == '\n';
  return {ends_cell ? close : none, end};
}

}  // namespace

std::size_t whole_csv_rows(std::string_view text, char delimiter) {
  std::size_t whole = 0;
  for (std::size_t at = 0;;) {
    const std::size_t quote = text.find('"', at);
    const std::size_t newline = text.substr(at, quote - at).rfind('\n');
    if (newline != none) whole = at + newline + 1;
    if (quote == none) return whole;
    at = quote + 1;
    if (!starts_cell(text, quote, delimiter)) continue;
    const QuotedCell cell = follow_quote(text, quote, delimiter);
    if (cell.end == text.size()) return whole;
    if (cell.close != none) at = cell.end;
  }
}

bool CsvRows::next() {
  if (position_ == text_.size()) return false;
  line_ = lines_++;
  if (!split_plain_row()) split_quoted_row();
  position_ = std::min(position_ + row_.size() + 1, text_.size());
  if (row_.ends_with('\r')) {
    row_.remove_suffix(1);
    if (cells_.back().ends_with('\r')) cells_.back().remove_suffix(1);
  }
  return true;
}

bool CsvRows::is_empty_row() const {
  return std::ranges::all_of(cells_, [](std::string_view cell) { return trim(cell).empty(); });
}

/// Gives up, returning false, at a quote.
bool CsvRows::split_plain_row() {
  cells_.clear();
  const char* const text = text_.data();
  const auto delimiter = static_cast<signed char>(delimiter_);
  std::size_t cell = position_;
  for (std::size_t block = position_;; block += block_bytes) {
    const std::uint64_t stops = ~low_bits(text_.size() - block) |
                                block_bits(text + block, [](Bytes b) { return (b == '\n') | (b == '"'); });
    const std::size_t size = std::countr_zero(stops);
    std::uint64_t ends = low_bits(size) & block_bits(text + block, [=](Bytes b) { return b == delimiter; });
    for (; ends != 0; ends &= ends - 1) {
      const std::size_t end = block + std::countr_zero(ends);
      cells_.emplace_back(text + cell, end - cell);
      cell = end + 1;
    }
    if (stops == 0) continue;
    const std::size_t end = block + size;
    cells_.emplace_back(text + cell, end - cell);
    row_ = {text + position_, end - position_};
    return end == text_.size() || text[end] == '\n';
  }
}

void CsvRows::split_quoted_row() {
  cells_.clear();
  quoted_cells_.clear();
  std::size_t end = position_;
  for (std::size_t start = position_;; start = end + 1) {
    const std::size_t open = skip_spaces(text_, start);
    const bool has_quote = open < text_.size() && text_[open] == '"';
    const QuotedCell quoted = has_quote ? follow_quote(text_, open, delimiter_) : QuotedCell{};
    if (quoted.close != none) {
      end = quoted.end;
      const std::string_view cell = text_.substr(open + 1, quoted.close - open - 1);
      if (cell.find('"') != none) quoted_cells_.push_back(cells_.size());
      cells_.push_back(cell);
    } else {
      end = start;
      while (end < text_.size() && text_[end] != delimiter_ && text_[end] != '\n') ++end;
      cells_.push_back(text_.substr(start, end - start));
    }
    if (end == text_.size() || text_[end] == '\n') break;
  }
  row_ = text_.substr(position_, end - position_);
  for (std::size_t at = row_.find('\n'); at != none; at = row_.find('\n', at + 1)) ++lines_;
  if (!quoted_cells_.empty()) undouble_quotes();
}

void CsvRows::undouble_quotes() {
  undoubled_.resize(row_.size() + text_padding);
  char* out = undoubled_.data();
  for (const std::size_t index : quoted_cells_) {
    const std::string_view cell = cells_[index];
    const char* const start = out;
    for (std::size_t at = 0; at < cell.size(); at += cell[at] == '"' ? 2 : 1) *out++ = cell[at];
    cells_[index] = {start, out};
  }
}

}  // namespace cbmon
