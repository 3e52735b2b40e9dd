#include "host/input/batch_builder.hpp"

#include <fmt/core.h>

#include <utility>

#include "host/input/limits.hpp"
#include "host/input/strings.hpp"
#include "host/text/bytes.hpp"
#include "host/text/sort_ids.hpp"
#include "host/text/unicode.hpp"

namespace cbmon {
namespace {

std::string number_problem(const std::string& field, const FieldText& cell, Number::Status status) {
  if (cell.kind == FieldText::Kind::list) return fmt::format("{} is a list, not a number", excerpt(field));
  const std::string start = fmt::format("{} is \"{}\", which", excerpt(field), excerpt(cell.text));
  if (status == Number::Status::too_large)
    return fmt::format("{} is past the limit of {}", start, max_magnitude);
  if (status == Number::Status::ambiguous) {
    return start + " may have a decimal comma or grouped thousands; write the file with decimal points";
  }
  return start + " is not a plain number; if it means no value, list it under `missing`";
}

}  // namespace

BatchBuilder::BatchBuilder(const Schema& schema, const Fields& fields, const Keywords& keywords,
                           bool ignore_node, TimeGate gate)
    : schema_(schema),
      fields_(fields),
      ignore_node_(ignore_node),
      gate_(std::move(gate)),
      times_(schema),
      numbers_(schema.missing),
      matcher_(keywords) {
  for (const RecordTest& test : schema.tests) tests_.emplace_back(test, fields);
}

void BatchBuilder::build(const Chunk& chunk, const std::shared_ptr<const Layout>& layout,
                         std::size_t max_records, Batch& batch) {
  begin(layout, batch);
  if (!chunk.problem.empty()) {
    batch.left_out.push_back({0, chunk.problem, chunk.text()});
    batch.lines = 1;
    return;
  }
  if (!parser_) parser_ = make_parser(*layout, fields_);
  parser_->start(chunk.text());
  add_all(*parser_, max_records, batch);
}

void BatchBuilder::build(Parser& parser, const std::shared_ptr<const Layout>& layout, Batch& batch) {
  begin(layout, batch);
  add_all(parser, SIZE_MAX, batch);
}

void BatchBuilder::begin(const std::shared_ptr<const Layout>& layout, Batch& batch) {
  if (layout != layout_) {
    parser_.reset();
    layout_ = layout;
    file_node_ = nodes_.add(layout->node_name);
  }
  batch.records.clear();
  batch.records.value_width = fields_.numbers.size();
  batch.records.test_width = tests_.size();
  batch.left_out.clear();
  batch.any_parsed = false;
  batch.times_occurring_twice = 0;
  batch.tallies.assign(fields_.names.size(), {});
}

void BatchBuilder::add_all(Parser& parser, std::size_t max_records, Batch& batch) {
  while (const RawRecord* record = parser.next()) {
    if (!record->problem.empty()) {
      batch.left_out.push_back({record->line, record->problem, record->text});
    } else if (!add(*record, batch)) {
      batch.left_out.push_back({record->line, problem_, record->text, std::exchange(late_, false)});
    } else if (batch.records.size() == max_records) {
      break;
    }
  }
  batch.lines = parser.lines();
}

bool BatchBuilder::add(const RawRecord& record, Batch& batch) {
  batch.any_parsed = true;
  for (std::size_t field = 0; field < record.cells.size(); ++field) {
    batch.tallies[field].present |= record.cells[field].kind != FieldText::Kind::absent;
  }
  Time time = 0;
  if (!read_time(record, time, batch) || !check_compared(record, batch) || !read_numbers(record, batch))
    return false;
  Records& records = batch.records;
  if (gate_ && !admit(time, records)) return false;
  records.time.push_back(time);
  records.node.push_back(node_of(record));
  if (!tests_.empty()) add_tests(record, records);
  if (!fields_.text.empty()) add_words(record, records);
  records.word_start.push_back(static_cast<std::uint32_t>(records.words.size()));
  return true;
}

bool BatchBuilder::admit(Time time, Records& records) {
  std::string cause = gate_(time);
  if (cause.empty()) return true;
  problem_ = std::move(cause);
  late_ = true;
  records.values.resize(records.size() * records.value_width);
  return false;
}

bool BatchBuilder::read_time(const RawRecord& record, Time& time, Batch& batch) {
  if (fields_.time.empty()) return true;
  if (record.time) {
    time = *record.time;
    return true;
  }
  const std::string_view text = time_text(record.cells, fields_, joined_);
  const ParsedTime parsed = times_.parse(text, layout_->day_order);
  time = parsed.time;
  if (parsed.occurs_twice) ++batch.times_occurring_twice;
  if (parsed.status == ParsedTime::Status::ok) return true;
  problem_ = text.empty() ? "the record has no time" : times_.explain(text, parsed.status);
  return false;
}

inline bool BatchBuilder::accept_number(const RawRecord& record, std::size_t field, Number::Status status,
                                        Batch& batch) {
  Batch::Tally& tally = batch.tallies[field];
  if (status == Number::Status::ok) {
    tally.has_number = true;
  } else if (status == Number::Status::word) {
    if (tally.words++ == 0) {
      tally.first_word = excerpt(record.cells[field].text);
      tally.first_word_line = record.line;
    }
  } else if (status != Number::Status::missing) {
    problem_ = number_problem(fields_.names[field], record.cells[field], status);
    return false;
  }
  return true;
}

bool BatchBuilder::check_compared(const RawRecord& record, Batch& batch) {
  for (const std::size_t field : fields_.compared) {
    const FieldText& cell = record.cells[field];
    if (cell.kind == FieldText::Kind::list) continue;
    Number::Status status = numbers_.parse(cell.text, mark_for(cell, layout_->decimal_mark)).status;
    // A column of codes may well hold "E12" beside 404.
    if (status == Number::Status::unreadable) status = Number::Status::word;
    if (!accept_number(record, field, status, batch)) return false;
  }
  return true;
}

bool BatchBuilder::read_numbers(const RawRecord& record, Batch& batch) {
  std::vector<double>& values = batch.records.values;
  const std::size_t start = values.size();
  for (const std::size_t field : fields_.numbers) {
    const FieldText& cell = record.cells[field];
    const Number number = numbers_.parse(cell.text, mark_for(cell, layout_->decimal_mark));
    if (!accept_number(record, field, number.status, batch)) {
      values.resize(start);
      return false;
    }
    values.push_back(number.value);
  }
  return true;
}

std::uint32_t BatchBuilder::node_of(const RawRecord& record) {
  const std::string_view name = trim(record.cells[fields_.node].text);
  if (ignore_node_ || name.empty()) return file_node_;
  const std::uint32_t known = nodes_.find_padded(name);
  return known != WordTable::none ? known : nodes_.add(name);
}

void BatchBuilder::add_tests(const RawRecord& record, Records& records) {
  const std::vector<FieldText>* cells = &record.cells;
  if (record.cells[fields_.node].text.empty()) {
    cells_with_node_ = record.cells;
    cells_with_node_[fields_.node] = {layout_->node_name, FieldText::Kind::text};
    cells = &cells_with_node_;
  }
  for (const BoundTest& test : tests_) {
    records.passes.push_back(test.passes(*cells, numbers_, layout_->decimal_mark) ? 1 : 0);
  }
}

void BatchBuilder::add_words(const RawRecord& record, Records& records) {
  std::string_view text = record.cells[fields_.text[0]].text;
  if (fields_.text.size() > 1) {
    joined_.clear();
    for (const std::size_t field : fields_.text)
      joined_.append(record.cells[field].text) += FieldText::item_end;
    joined_.append(text_padding, ' ');
    text = {joined_.data(), joined_.size() - text_padding};
  }
  if (text.empty()) return;
  const std::span<std::uint32_t> ids = matcher_.match(text);
  if (!schema_.every_word) sort_ids(ids);
  records.words.insert(records.words.end(), ids.begin(), ids.end());
}

}  // namespace cbmon
