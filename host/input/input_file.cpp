#include "host/input/input_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "cbmon/error.hpp"
#include "host/input/csv_header.hpp"
#include "host/input/limits.hpp"
#include "host/input/parser.hpp"
#include "host/input/strings.hpp"
#include "host/input/survey.hpp"
#include "host/text/bytes.hpp"
#include "host/text/unicode.hpp"

namespace cbmon {
namespace {

constexpr std::size_t not_found = std::string_view::npos;
constexpr std::size_t head_bytes = std::size_t{64} << 10;

std::filesystem::path without_compression(const std::string& path) {
  const std::filesystem::path name = std::filesystem::path(path).filename();
  return name.extension() == ".gz" || name.extension() == ".zst" ? name.stem() : name;
}

Layout::Format format_of(std::string_view head, const std::string& path) {
  head = trim(head);
  const std::string_view first_line = trim(head.substr(0, head.find('\n')));
  const std::string_view later = trim(head.substr(first_line.size()));
  if (head.starts_with('[')) {
    const std::string_view inside = trim(head.substr(1));
    if (inside.empty() || inside.starts_with('{') || inside.starts_with(']'))
      return Layout::Format::json_values;
  }
  if (head.starts_with('{')) {
    const bool spans_lines = later.starts_with('"') || later.starts_with('}');
    return spans_lines ? Layout::Format::json_values : Layout::Format::json_lines;
  }
  // A log may start with a banner or in the middle of a line.
  const std::filesystem::path ending = without_compression(path).extension();
  const bool is_json = later.starts_with("{\"") || ending == ".jsonl" || ending == ".ndjson";
  return is_json || head.empty() ? Layout::Format::json_lines : Layout::Format::csv;
}

}  // namespace

InputFile::InputFile(const std::string& path, std::string node_name, const Schema& schema,
                     const Fields& fields, std::size_t chunk_bytes)
    : InputFile(open_source(path), path, std::move(node_name), schema, fields, chunk_bytes) {}

InputFile::InputFile(std::unique_ptr<Source> source, const std::string& path, std::string node_name,
                     const Schema& schema, const Fields& fields, std::size_t chunk_bytes)
    : source_(std::move(source)), layout_(std::make_shared<Layout>()), chunk_bytes_(chunk_bytes) {
  layout_->name = display_name(path);
  layout_->node_name = std::move(node_name);
  read_head(path, fields);
  survey(schema, fields);
}

void InputFile::read_head(const std::string& path, const Fields& fields) {
  Chunk head;
  read_more(head, head_bytes);
  while (!at_end_ && head.size < max_record_bytes && trim(head.text()).find_first_of("\r\n") == not_found) {
    read_more(head, head.size * 2);
  }
  if (head.text().find('\n') == not_found && head.text().find('\r') != not_found) {
    ends_lines_with_return_ = true;
    std::ranges::replace(head.buffer, '\r', '\n');
  }
  if (head.text().substr(0, 16).find('\0') != not_found) {
    throw UsageError(
        fmt::format("{} is not text in UTF-8; if it is UTF-16, convert it with iconv", layout_->name));
  }
  layout_->format = format_of(head.text(), path);
  is_array_ = layout_->format == Layout::Format::json_values && trim(head.text()).starts_with('[');

  HeaderEnd header;
  if (layout_->format == Layout::Format::csv) {
    const std::size_t size = at_end_ ? head.size : head.text().rfind('\n') + 1;
    if (size == 0) throw UsageError(fmt::format("{}:1: {}", layout_->name, record_too_long()));
    header = read_csv_header(head.text().substr(0, size), fields, *layout_);
  }
  first_line_ += header.lines;
  rest_ = head.text().substr(header.position);
}

void InputFile::survey(const Schema& schema, const Fields& fields) {
  Survey survey(schema, fields, *layout_);
  std::size_t line = first_line_;
  for (Chunk chunk; survey.wants_more() && cut(chunk); surveyed_.push_back(std::exchange(chunk, {}))) {
    if (!chunk.problem.empty()) {
      ++line;
      continue;
    }
    survey.look_at(chunk.text(), line);
    if (survey.wants_more()) line += std::ranges::count(chunk.text(), '\n');
  }
  survey.finish();
}

void InputFile::skip(std::uint64_t bytes) {
  std::uint64_t passed = 0;
  for (Chunk chunk; passed < bytes && next(chunk);) {
    passed += chunk.bytes;
    const std::size_t kept = passed > bytes ? std::min<std::uint64_t>(passed - bytes, chunk.size) : 0;
    const std::string_view dropped = chunk.text().substr(0, chunk.size - kept);
    first_line_ += chunk.problem.empty() ? std::ranges::count(dropped, '\n') : 1;
    if (kept == 0) continue;
    chunk.buffer.erase(chunk.buffer.begin(),
                       chunk.buffer.begin() + static_cast<std::ptrdiff_t>(dropped.size()));
    chunk.bytes = chunk.size = kept;
    surveyed_.push_front(std::exchange(chunk, {}));
  }
}

bool InputFile::next(Chunk& chunk) {
  if (surveyed_.empty()) return cut(chunk);
  chunk = std::move(surveyed_.front());
  surveyed_.pop_front();
  return true;
}

/// Reads until the chunk has `size` bytes or the file ends.
void InputFile::read_more(Chunk& chunk, std::size_t size) {
  if (at_end_ || size <= chunk.size) return;
  if (chunk.buffer.size() < size + text_padding) chunk.buffer.resize(size + text_padding);
  const std::span<char> room(chunk.buffer.data() + chunk.size, size - chunk.size);
  const std::span<char> added = room.first(source_->read(room));
  if (ends_lines_with_return_) std::ranges::replace(added, '\r', '\n');
  if (const std::string_view text = trim({added.data(), added.size()}); !text.empty())
    last_byte_ = text.back();
  at_end_ = added.size() < room.size();
  chunk.size += added.size();
  bytes_read_ += added.size();
}

/// Ends the chunk after `size` bytes.
void InputFile::keep_rest(Chunk& chunk, std::size_t size) {
  rest_ = chunk.text().substr(size);
  chunk.size = size;
}

bool InputFile::cut(Chunk& chunk) {
  if (finished_) return false;
  chunk.problem.clear();
  chunk.buffer.resize(std::max(chunk.buffer.size(), rest_.size() + text_padding));
  chunk.size = rest_.copy(chunk.buffer.data(), rest_.size());

  std::size_t whole = 0;
  for (std::size_t size = chunk_bytes_;; size = std::min(2 * size, max_record_bytes)) {
    read_more(chunk, size);
    size = std::min(size, chunk.size);
    whole = whole_records(chunk.text().substr(0, size), *layout_);
    if (whole > 0 || (at_end_ && size == chunk.size) || size >= max_record_bytes) break;
  }
  if (whole > 0) {
    keep_rest(chunk, whole);
  } else if (at_end_) {
    cut_last(chunk);
  } else {
    skip_long_record(chunk);
  }
  chunk.bytes = bytes_read_ - rest_.size() - bytes_cut_;
  bytes_cut_ += chunk.bytes;
  chunk.file_position = source_->file_position();
  return true;
}

/// What follows the last line end is a record too, unless the file ended before it should have.
void InputFile::cut_last(Chunk& chunk) {
  finished_ = true;
  rest_.clear();
  std::string damage = source_->damage();
  if (damage.empty() && is_array_ && last_byte_ != ']') damage = "the JSON array is not closed";
  if (!damage.empty()) chunk.problem = damage + ", so whatever followed is lost";
}

void InputFile::skip_long_record(Chunk& chunk) {
  constexpr std::size_t max_skipped_bytes = 16 * max_record_bytes;
  constexpr std::size_t kept_bytes = 1024;
  const bool has_lines = layout_->format != Layout::Format::json_values;
  std::size_t skipped = 0;
  for (Chunk next; has_lines && skipped < max_skipped_bytes; skipped += std::exchange(next.size, 0)) {
    read_more(next, head_bytes);
    const std::size_t newline = next.text().find('\n');
    if (newline == not_found && !at_end_) continue;
    keep_rest(next, newline == not_found ? next.size : newline + 1);
    chunk.size = kept_bytes;
    chunk.problem = record_too_long();
    return;
  }
  throw UsageError(fmt::format("{}: {}, and its end cannot be found", layout_->name, record_too_long()));
}

std::string record_too_long() {
  return fmt::format("a record is longer than the limit of {} MiB", max_record_bytes >> 20);
}

std::vector<std::string> node_names_of(const std::vector<std::string>& paths, const std::string& lone_name) {
  if (paths.size() == 1 && !lone_name.empty()) return {lone_name};
  std::vector<std::string> names;
  std::map<std::string, std::size_t> uses;
  for (const std::string& path : paths) {
    names.push_back(path == "-" ? "stdin" : without_compression(path).stem().string());
    ++uses[names.back()];
  }
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (uses[names[i]] > 1) names[i] = paths[i];
    names[i] = excerpt(names[i], names[i].size());
  }
  return names;
}

}  // namespace cbmon
