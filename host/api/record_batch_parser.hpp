#pragma once

#include "cbmon/record_batch.hpp"
#include "host/input/parser.hpp"

namespace cbmon {

/// Shows a RecordBatch as if it were a parsed chunk, with a line for each record.
class RecordBatchParser final : public Parser {
 public:
  /// The arguments must outlive the parser.
  RecordBatchParser(const RecordBatch& batch, const Schema& schema, const Fields& fields);

  void start(std::string_view /*text*/) override { next_ = 0; }
  const RawRecord* next() override;
  [[nodiscard]] std::size_t lines() const override { return batch_.size(); }

 private:
  [[nodiscard]] std::string_view text_of(std::size_t piece) const;
  void set(std::size_t field, std::size_t piece);

  const RecordBatch& batch_;
  const Fields& fields_;
  std::size_t text_field_;
  bool all_valid_;
  std::size_t next_ = 0;
  RawRecord record_;
};

}  // namespace cbmon
