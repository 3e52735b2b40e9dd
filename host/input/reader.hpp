#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/core/records.hpp"
#include "host/core/schema.hpp"

namespace cbmon {

/// A place between two records of an input.
struct InputPlace {
  std::uint64_t bytes = 0;  ///< of the text before it: decompressed, and without a byte-order mark
  std::uint64_t line = 1;
};

/// Gives the cause for leaving out a record of this time, or nothing.
using TimeGate = std::function<std::string(Time)>;

struct ReaderOptions {
  /// Put every record on node 0, for a caller that deals records to nodes itself.
  bool ignore_node = false;
  /// If not empty, and there is one input, the node of its records that name none, in place of the file's
  /// name.
  std::string lone_node_name;
  /// The inputs need only some of the fields that the rules use, since other sites may have the rest.
  bool one_of_sites = false;
  /// Read everything before delivering anything, so that there is never a restart.
  bool sort_first = false;
  /// If not empty, the file that gets each record left out, as a JSON line with its place and cause.
  std::string rejects_path;
  /// Called as the sink is, with the bytes of the files (as stored) that are done, and their total, which
  /// is 0 where an input is a pipe.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress;
  /// Stop after this many records and deliver them in input order, to show how a file is understood.
  /// 0 reads everything.
  std::uint64_t preview_records = 0;
  /// If not empty, the InputPlace::bytes of each input that an earlier run has read.
  std::vector<std::uint64_t> start_bytes;
  /// Asked about each readable record, on any thread. Those that it refuses count as late.
  TimeGate gate;
  /// If not 0, about the most words of Schema::every_word to keep in memory. The rest go to disk. A word may
  /// then have several ids, though not within a record, and the text from Reader::word lasts only until its
  /// next call.
  std::size_t words_in_memory = 0;

  /// The input that one thread parses at a time. With less, the threads change stages too often.
  std::size_t chunk_bytes = std::size_t{1} << 20;
  std::size_t sort_bytes = std::size_t{32} << 20;  ///< records beyond this are sorted on disk
};

/// A record that was left out.
struct Reject {
  std::string file;
  std::uint64_t line = 0;  ///< from 1
  std::string cause;       ///< safe to print: what it quotes of the record is escaped
};

struct ReadSummary {
  std::vector<std::string> nodes;  ///< names by id, in order of first appearance
  bool has_node_field = false;     ///< whether any record has it, even if it was ignored
  std::uint64_t records = 0;       ///< delivered
  std::uint64_t bytes = 0;         ///< after decompression
  std::uint64_t skipped = 0;       ///< left out
  std::uint64_t late = 0;          ///< of those
  std::vector<InputPlace> ends;    ///< of each input
  std::vector<Reject> first_rejects;
  bool sorted = false;             ///< whether the input was out of order
  std::vector<std::string> notes;  ///< what else the user should be told, a line each, safe to print
};

/// Turns files into Records in time order. JSON Lines, JSON arrays and CSV, plain or compressed, are told
/// apart by their content. The result does not depend on the number of threads.
class Reader {
 public:
  using Sink = std::function<void(const Records&)>;

  /// "-" is standard input. Throws UsageError if a file cannot be read or the schema's time settings are
  /// wrong.
  Reader(const Schema& schema, std::vector<std::string> paths, ReaderOptions options = {});
  ~Reader();
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  /// Reads everything, once, on the caller's oneTBB arena. `sink` gets batches that are never empty, one
  /// at a time but on any thread, while later ones are parsed: in time order, or in input order where the
  /// schema needs no time.
  ///
  /// Records are delivered at once, in the hope that they are in order. If they turn out not to be,
  /// `restart` is called, at most once: the caller must forget all it was given, and gets every record
  /// again, stably sorted. Ids keep their meaning.
  ///
  /// Throws UsageError for a file that cannot be understood, or a field that no record has, which may be
  /// known only at the end. Exceptions from the callbacks pass through.
  void read(const Sink& sink, const std::function<void()>& restart);

  /// Complete once `read` has returned.
  [[nodiscard]] const ReadSummary& summary() const;

  /// The text behind an id that the sink has been given, valid while the reader lives. Safe on any thread,
  /// also during `read`. With Schema::every_word, words are numbered in order of first appearance.
  [[nodiscard]] std::string_view word(std::uint32_t id) const;
  [[nodiscard]] std::string_view node_name(std::uint32_t id) const;

 private:
  class Job;
  std::unique_ptr<Job> job_;
};

}  // namespace cbmon
