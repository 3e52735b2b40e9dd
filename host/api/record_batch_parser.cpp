#include "host/api/record_batch_parser.hpp"

#include <simdjson.h>

#include <algorithm>

namespace cbmon {

RecordBatchParser::RecordBatchParser(const RecordBatch& batch, const Schema& schema, const Fields& fields)
    : batch_(batch),
      fields_(fields),
      text_field_(fields.index_of(schema.text_fields.front())),
      all_valid_(simdjson::validate_utf8(batch.text_.data(), batch.text_size_)) {}

const RawRecord* RecordBatchParser::next() {
  if (next_ == batch_.size()) return nullptr;
  const auto [time, first] = batch_.records_[next_];
  record_.line = next_++;
  const std::size_t end = next_ == batch_.size() ? batch_.pieces_.size() : batch_.records_[next_].first_piece;
  record_.time = time.time_since_epoch().count();
  record_.problem.clear();
  record_.cells.assign(fields_.names.size(), {});
  set(fields_.node, first);
  set(text_field_, first + 1);
  for (std::size_t name = first + 2; name < end; name += 2)
    set(std::ranges::find(fields_.names, text_of(name)) - fields_.names.begin(), name + 1);
  return &record_;
}

std::string_view RecordBatchParser::text_of(std::size_t piece) const {
  return {batch_.text_.data() + batch_.pieces_[piece].start, batch_.pieces_[piece].size};
}

void RecordBatchParser::set(std::size_t field, std::size_t piece) {
  if (field == record_.cells.size()) return;  // no rule reads it
  const std::string_view text = text_of(piece);
  if (!all_valid_ && !simdjson::validate_utf8(text)) record_.problem = "not valid UTF-8";
  record_.cells[field].set(text,
                           batch_.pieces_[piece].is_number ? FieldText::Kind::number : FieldText::Kind::text);
}

}  // namespace cbmon
