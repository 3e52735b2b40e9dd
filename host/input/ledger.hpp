#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/input/batch_builder.hpp"
#include "host/input/fields.hpp"
#include "host/input/layout.hpp"
#include "host/input/reader.hpp"
#include "host/input/rejects_file.hpp"

namespace cbmon {

/// Accounts for what was read and what was left out, and judges at the end whether the input fits the rules.
class Ledger {
 public:
  /// `fields` must outlive the ledger.
  Ledger(const Fields& fields, const std::vector<std::string>& paths, const std::string& rejects_path,
         bool append_rejects);

  /// Batches come in input order, each after the start of its file.
  void start_file(const Layout& layout, std::uint64_t first_line);
  void add(const Batch& batch, std::uint64_t bytes);
  /// The line on which the next batch starts.
  [[nodiscard]] std::uint64_t line() const { return line_; }
  /// Prepares for the same input to come again.
  void start_again();

  /// Throws UsageError if no record could be read, or none has a field that the rules use. The latter is
  /// only a note where the input was not `read_whole`, or is `one_of_sites` and has another such field.
  ReadSummary finish(bool read_whole, bool one_of_sites);

 private:
  struct FieldTotals {
    bool present = false;
    bool has_number = false;
    std::uint64_t words = 0;
    std::string first_word;  ///< with its place
  };

  void leave_out(const Batch::LeftOut& record);
  void check_fields(bool read_whole, bool one_of_sites);

  const Fields& fields_;
  std::string input_name_;
  std::optional<RejectsFile> rejects_;
  std::uint64_t rejects_written_ = 0;

  ReadSummary summary_;
  bool any_parsed_ = false;
  std::uint64_t times_occurring_twice_ = 0;
  std::vector<FieldTotals> totals_;
  std::vector<std::string> field_names_;  ///< found in the files
  std::string file_;
  std::uint64_t line_ = 0;
};

/// Throws the UsageError for an input that has records, all of which were left out.
[[noreturn]] void refuse_unreadable(const ReadSummary& summary);

}  // namespace cbmon
