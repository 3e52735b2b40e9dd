#include "host/live/live_input.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cbmon/error.hpp"
#include "host/input/limits.hpp"
#include "host/input/source.hpp"
#include "host/input/strings.hpp"

namespace cbmon {
namespace {

constexpr std::size_t none = std::string_view::npos;

std::string_view without_mark(std::string_view head) { return head.substr(mark_size_of(head)); }

/// One line tells the format only if it is a JSON object: it may be a header, or the end of a torn record.
bool shows_format(std::string_view head) {
  head = trim(without_mark(head.substr(0, head.rfind('\n') + 1)));
  return head.find('\n') != none || (head.starts_with('{') && head.ends_with('}'));
}

}  // namespace

bool can_be_live(std::string_view head) {
  const bool is_utf16 = head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF");
  if (is_utf16 || is_compressed(head)) return false;
  head = trim(without_mark(head));
  if (head.find('\n') == none && head.find('\r') != none) return false;
  return !head.starts_with('[') || !trim(head.substr(1)).starts_with('{');
}

LiveInput::LiveInput(const std::string& path, std::string node_name, bool follow, const SavedInput& saved,
                     TimeGate gate)
    : path_(path),
      node_name_(std::move(node_name)),
      gate_(std::move(gate)),
      tail_(path, follow, saved),
      head_(tail_.head()),
      at_start_(tail_.offset() == 0),
      line_(at_start_ ? 1 : saved.line) {}

void LiveInput::check(const Grammar& grammar) const {
  if (layout_) static_cast<void>(survey(grammar, false));
}

void LiveInput::use(const Grammar& grammar) {
  grammar_ = &grammar;
  builder_.emplace(grammar, gate_);
  layout_.reset();
}

LiveInput::Event LiveInput::read() {
  if (ended_) return Event::end;
  if (std::exchange(next_file_, false)) {
    layout_.reset();
    head_.clear();
    at_start_ = true;
    line_ = 1;
  }
  const Tail::Event event = tail_.read(rest_);
  if (event == Tail::Event::nothing) return Event::nothing;
  ended_ = event == Tail::Event::end;
  next_file_ = event == Tail::Event::new_file;
  if (!next_file_ && head_.size() < tail_.head().size()) head_ = tail_.head();
  const bool whole = ended_ || next_file_;
  if (!learn_layout(whole) || !cut(whole)) return Event::busy;
  parse();
  return Event::batch;
}

std::pair<std::shared_ptr<Layout>, std::size_t> LiveInput::survey(const Grammar& grammar, bool whole) const {
  const std::size_t lines_end = head_.rfind('\n');
  const std::string text = head_.substr(0, whole || lines_end == none ? none : lines_end + 1);
  const InputFile file(open_bytes(text, path_), path_, node_name_, grammar.schema, grammar.fields,
                       text.size() + 1);
  const Layout& layout = *file.layout();
  for (const std::size_t field : grammar.fields.required) {
    if (layout.format != Layout::Format::csv || layout.columns[field] != Layout::no_column) continue;
    throw UsageError(missing_field_message(grammar.fields, field, layout.name, layout.field_names));
  }
  return {file.layout(), file.first_line()};
}

bool LiveInput::learn_layout(bool ended) {
  if (layout_) return true;
  if (!can_be_live(head_)) {
    throw UsageError(
        fmt::format("{} is compressed, UTF-16, a JSON array or has CR for line ends, and live input must be "
                    "lines of UTF-8; pipe it through zcat, zstdcat, iconv, tr or `jq -c '.[]'`",
                    display_name(path_)));
  }
  const bool head_is_full = rest_.size() > head_.size();
  if (at_start_ && !ended && !head_is_full && !shows_format(head_)) return false;
  std::size_t first_line = 1;
  std::tie(layout_, first_line) = survey(*grammar_, ended && !head_is_full);
  if (!std::exchange(at_start_, false)) return true;
  std::size_t header = rest_.size() - without_mark(rest_).size();
  for (; line_ < first_line; ++line_) header = std::min(rest_.find('\n', header), rest_.size() - 1) + 1;
  rest_.erase(0, header);
  return true;
}

bool LiveInput::cut(bool ended) {
  if (skipping_) {
    const std::size_t end = rest_.find('\n');
    skipping_ = end == none && !ended;
    rest_.erase(0, end == none ? none : end + 1);
  }
  chunk_.problem.clear();
  const std::size_t size = rest_.size();
  rest_.append(text_padding, '\0');
  chunk_.size = ended ? size : whole_records({rest_.data(), size}, *layout_);
  if (chunk_.size == 0 && size >= max_record_bytes) {
    chunk_.problem = record_too_long();
    chunk_.size = 1024;
    skipping_ = true;
  }
  chunk_.buffer.assign(rest_.data(), rest_.data() + chunk_.size + text_padding);
  rest_.resize(size);
  if (!skipping_) rest_.erase(0, chunk_.size);
  return chunk_.size != 0;
}

void LiveInput::parse() {
  builder_->next().build(chunk_, layout_, none, batch_);
  line_ += batch_.lines;
}

void LiveInput::note_place(SavedInput& input) const {
  tail_.note_place(rest_.size(), input);
  input.line = line_;
}

}  // namespace cbmon
