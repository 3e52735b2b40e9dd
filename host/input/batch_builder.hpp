#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/core/records.hpp"
#include "host/core/schema.hpp"
#include "host/input/fields.hpp"
#include "host/input/input_file.hpp"
#include "host/input/numbers.hpp"
#include "host/input/parser.hpp"
#include "host/input/reader.hpp"
#include "host/input/record_tests.hpp"
#include "host/input/times.hpp"
#include "host/text/matcher.hpp"
#include "host/text/word_table.hpp"

namespace cbmon {

/// What a chunk held. Lines count from the chunk's start, and views point into it.
struct Batch {
  struct LeftOut {
    std::size_t line;
    std::string cause;
    std::string_view text;
    bool late = false;
  };
  /// What was seen in one field.
  struct Tally {
    bool present = false;
    bool has_number = false;
    std::uint64_t words = 0;  ///< cells with a word where a number should be
    std::size_t first_word_line = 0;
    std::string first_word;
  };

  /// Its nodes have the builder's own ids. So do the words of Schema::every_word, which are not yet sorted.
  Records records;
  std::vector<LeftOut> left_out;
  std::vector<Tally> tallies;  ///< by field
  bool any_parsed = false;     ///< whether any record got as far as the tallies
  std::uint64_t times_occurring_twice = 0;
  std::size_t lines = 0;
};

/// Reduces the records of chunks to what a Schema asks for. One for each thread.
class BatchBuilder {
 public:
  /// The arguments must outlive the builder.
  BatchBuilder(const Schema& schema, const Fields& fields, const Keywords& keywords, bool ignore_node,
               TimeGate gate = nullptr);

  /// Replaces the contents of `batch` by those of the chunk, up to `max_records`.
  void build(const Chunk& chunk, const std::shared_ptr<const Layout>& layout, std::size_t max_records,
             Batch& batch);
  /// The same for all records of a parser that has been started.
  void build(Parser& parser, const std::shared_ptr<const Layout>& layout, Batch& batch);

  /// The names behind the builder's own ids, which last from one chunk to the next.
  [[nodiscard]] const WordTable& nodes() const { return nodes_; }
  [[nodiscard]] const WordTable& words() const { return matcher_.words(); }

 private:
  void begin(const std::shared_ptr<const Layout>& layout, Batch& batch);
  void add_all(Parser& parser, std::size_t max_records, Batch& batch);
  // A step that can fail returns false, and leaves the cause in `problem_`.
  bool admit(Time time, Records& records);
  bool add(const RawRecord& record, Batch& batch);
  bool read_time(const RawRecord& record, Time& time, Batch& batch);
  bool check_compared(const RawRecord& record, Batch& batch);
  bool read_numbers(const RawRecord& record, Batch& batch);
  bool accept_number(const RawRecord& record, std::size_t field, Number::Status status, Batch& batch);
  std::uint32_t node_of(const RawRecord& record);
  void add_tests(const RawRecord& record, Records& records);
  void add_words(const RawRecord& record, Records& records);

  const Schema& schema_;
  const Fields& fields_;
  bool ignore_node_;
  TimeGate gate_;
  TimeParser times_;
  NumberParser numbers_;
  std::vector<BoundTest> tests_;
  Matcher matcher_;
  WordTable nodes_;

  std::shared_ptr<const Layout> layout_;
  std::unique_ptr<Parser> parser_;
  std::uint32_t file_node_ = 0;
  std::string problem_;
  bool late_ = false;  ///< whether the problem is the gate's
  std::string joined_;
  std::vector<FieldText> cells_with_node_;
};

}  // namespace cbmon
