#include "host/input/reader.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <limits>
#include <optional>
#include <utility>

#include "cbmon/error.hpp"
#include "host/input/batch_builder.hpp"
#include "host/input/dictionary.hpp"
#include "host/input/input_file.hpp"
#include "host/input/ledger.hpp"
#include "host/input/sorter.hpp"
#include "host/input/word_archive.hpp"
#include "host/text/sort_ids.hpp"

namespace cbmon {
namespace {

/// A chunk on its way through the pipeline, with the tools that are kept for the next one.
struct Work {
  Chunk chunk;
  std::shared_ptr<const Layout> layout;
  std::size_t first_line = 0;  ///< of the file, if the chunk is its first; otherwise 0
  std::uint64_t bytes_done = 0;
  std::size_t input = 0;

  std::optional<BatchBuilder> builder;
  Batch batch;
  Dictionary::Translation node_ids;
  WordArchive::Translation word_ids;
};

/// The size of the inputs, if all of them are files that can be read twice. Throws UsageError if one of
/// those, or what is neither such a file nor a pipe, cannot be read.
std::optional<std::uint64_t> total_size(const std::vector<std::string>& paths) {
  namespace fs = std::filesystem;
  std::optional<std::uint64_t> total = 0;
  for (const std::string& path : paths) {
    std::error_code ignored;
    if (path == "-" || fs::is_other(path, ignored)) {
      total.reset();
      continue;
    }
    static_cast<void>(open_source(path));
    if (total) *total += fs::file_size(path);
  }
  return total;
}

std::size_t chunks_in_flight() {
  const std::size_t threads =
      std::min<std::size_t>(tbb::this_task_arena::max_concurrency(),
                            tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  // More than this many parsers would only wait for the stages that are serial.
  constexpr std::size_t max_chunks = 48;
  return threads == 1 ? 1 : std::min(3 * threads, max_chunks);
}

/// Throws UsageError if the settings for time are wrong.
Schema checked(Schema schema) {
  static_cast<void>(TimeParser(schema));
  return schema;
}

}  // namespace

class Reader::Job {
 public:
  Job(const Schema& schema, std::vector<std::string> paths, ReaderOptions options)
      : schema_(checked(schema)),
        paths_(std::move(paths)),
        options_(std::move(options)),
        total_size_(total_size(paths_)),
        node_names_(node_names_of(paths_, options_.lone_node_name)),
        fields_(schema_, options_.ignore_node),
        keywords_(schema_.keywords, schema_.every_word),
        ledger_(fields_, paths_, options_.rejects_path, !options_.start_bytes.empty()),
        words_(schema_.keywords, options_.words_in_memory) {
    if (options_.ignore_node) nodes.add("all");
  }

  void read(const Sink& sink, const std::function<void()>& restart) {
    bool read_whole = true;
    bool sorted = false;
    if (options_.preview_records > 0) {
      read_whole = preview(sink);
    } else {
      sorted = read_in_order(sink, restart);
    }
    summary = ledger_.finish(read_whole, options_.one_of_sites);
    summary.sorted = sorted;
    summary.ends = ends_;
    for (std::uint32_t id = 0; id < nodes.size(); ++id) summary.nodes.emplace_back(nodes.name(id));
  }

  std::string_view word(std::uint32_t id) { return words_.word(id); }

  Dictionary nodes;
  ReadSummary summary;

 private:
  /// Takes a batch that is not empty, and returns whether to go on.
  using Consumer = std::function<bool(const Records&)>;

  /// Returns whether it took a sort.
  bool read_in_order(const Sink& sink, const std::function<void()>& restart) {
    // A file is read again if it has to be sorted. What comes from a pipe must be kept in case it does.
    const bool keep = options_.sort_first || (schema_.needs_time && !total_size_);
    Sorter sorter(options_.sort_bytes);
    Time latest = std::numeric_limits<Time>::min();
    bool in_order = true;
    run_pipeline(chunks_in_flight(), [&](const Records& records) {
      in_order = in_order && records.time.front() >= latest && std::ranges::is_sorted(records.time);
      latest = records.time.back();
      if (in_order && !options_.sort_first) sink(records);
      if (keep) sorter.add(records);
      return in_order || keep;
    });
    if (in_order && !options_.sort_first) return false;

    if (!options_.sort_first) restart();
    if (!keep) {
      ledger_.start_again();
      run_pipeline(chunks_in_flight(), [&](const Records& records) {
        sorter.add(records);
        return true;
      });
    }
    sorter.drain(sink);
    return !in_order;
  }

  /// Returns whether the input ended first.
  bool preview(const Sink& sink) {
    records_wanted_ = options_.preview_records;
    run_pipeline(1, [&](const Records& records) {
      sink(records);
      records_wanted_ -= records.size();
      return records_wanted_ > 0;
    });
    return records_wanted_ > 0;
  }

  /// Gives every batch to `consumer`, in input order.
  void run_pipeline(std::size_t chunks, const Consumer& consumer) {
    constexpr auto serial = tbb::filter_mode::serial_in_order;
    constexpr auto parallel = tbb::filter_mode::parallel;
    file_.reset();
    next_path_ = 0;
    earlier_files_bytes_ = file_bytes_ = 0;
    ends_.assign(paths_.size(), {});
    for (std::size_t i = 0; i < options_.start_bytes.size(); ++i) ends_[i].bytes = options_.start_bytes[i];

    // Chunks leave the pipeline in order, so the oldest of the ring is free whenever a new one may enter.
    std::vector<Work> ring(chunks);
    std::size_t started = 0;
    std::atomic<bool> stopped = false;
    const auto read = [&](tbb::flow_control& control) {
      Work* work = &ring[started++ % ring.size()];
      if (stopped || !read_chunk(*work)) control.stop();
      return work;
    };
    const auto stage = [](tbb::filter_mode mode, auto step) {
      return tbb::make_filter<Work*, Work*>(mode, [step](Work* work) {
        step(*work);
        return work;
      });
    };
    const auto deliver = [&](Work* work) {
      if (stopped) return;
      account(*work);
      if (!work->batch.records.empty() && !consumer(work->batch.records)) stopped = true;
    };
    auto stages = tbb::make_filter<void, Work*>(serial, read) &
                  stage(parallel, [this](Work& work) { parse(work); }) &
                  stage(serial, [this](Work& work) { give_ids(work); });
    if (schema_.every_word)
      stages = stages & stage(parallel, [](Work& work) { sort_words(work.batch.records); });
    tbb::parallel_pipeline(ring.size(), stages & tbb::make_filter<Work*, void>(serial, deliver));
  }

  bool read_chunk(Work& work) {
    work.first_line = 0;
    while (!file_ || !file_->next(work.chunk)) {
      if (next_path_ == paths_.size()) return false;
      file_.emplace(paths_[next_path_], node_names_[next_path_], schema_, fields_, options_.chunk_bytes);
      if (!options_.start_bytes.empty()) file_->skip(options_.start_bytes[next_path_]);
      ++next_path_;
      check_columns(*file_->layout());
      earlier_files_bytes_ += file_bytes_;
      work.first_line = file_->first_line();
    }
    file_bytes_ = work.chunk.file_position;
    work.bytes_done = earlier_files_bytes_ + file_bytes_;
    work.input = next_path_ - 1;
    work.layout = file_->layout();
    return true;
  }

  /// A header shows at once what is missing. Among several files, each may have its own measurements.
  void check_columns(const Layout& layout) const {
    if (layout.format != Layout::Format::csv) return;
    const auto require = [&](std::size_t field) {
      if (layout.columns[field] != Layout::no_column) return;
      throw UsageError(missing_field_message(fields_, field, layout.name, layout.field_names));
    };
    std::ranges::for_each(fields_.time, require);
    const auto is_missing = [&](std::size_t field) { return layout.columns[field] == Layout::no_column; };
    if ((paths_.size() == 1 && !options_.one_of_sites) || std::ranges::all_of(fields_.required, is_missing)) {
      std::ranges::for_each(fields_.required, require);
    }
  }

  void parse(Work& work) {
    // The builders' own tables of words would each grow to the size of the whole dictionary.
    constexpr std::size_t max_own_words = std::size_t{1} << 16;
    if (!work.builder || work.builder->words().size() > keywords_.words.size() + max_own_words) {
      work.builder.emplace(schema_, fields_, keywords_, options_.ignore_node, options_.gate);
      work.node_ids.clear();
      work.word_ids.ids.clear();
    }
    work.builder->build(work.chunk, work.layout, records_wanted_, work.batch);
  }

  void give_ids(Work& work) {
    Records& records = work.batch.records;
    if (schema_.every_word) words_.translate(records.words, work.builder->words(), work.word_ids);
    if (options_.ignore_node) {
      std::ranges::fill(records.node, 0);
      return;
    }
    nodes.translate(records.node, work.builder->nodes(), work.node_ids);
    if (nodes.size() > max_nodes) {
      throw UsageError(
          fmt::format("{}: more than the limit of {} nodes; choose another node field, or use --nodes",
                      work.layout->name, max_nodes));
    }
  }

  void account(const Work& work) {
    if (work.first_line != 0) ledger_.start_file(*work.layout, work.first_line);
    ledger_.add(work.batch, work.chunk.bytes);
    ends_[work.input] = {ends_[work.input].bytes + work.chunk.bytes, ledger_.line()};
    if (options_.progress) options_.progress(work.bytes_done, total_size_.value_or(0));
  }

  Schema schema_;
  std::vector<std::string> paths_;
  ReaderOptions options_;
  std::optional<std::uint64_t> total_size_;
  std::vector<std::string> node_names_;
  Fields fields_;
  Keywords keywords_;
  Ledger ledger_;
  WordArchive words_;
  std::vector<InputPlace> ends_;
  std::size_t records_wanted_ = std::numeric_limits<std::size_t>::max();  ///< fewer only in a preview

  // Of the pipeline's first stage.
  std::optional<InputFile> file_;
  std::size_t next_path_ = 0;
  std::uint64_t earlier_files_bytes_ = 0;
  std::uint64_t file_bytes_ = 0;
};

Reader::Reader(const Schema& schema, std::vector<std::string> paths, ReaderOptions options)
    : job_(std::make_unique<Job>(schema, std::move(paths), std::move(options))) {}

Reader::~Reader() = default;

void Reader::read(const Sink& sink, const std::function<void()>& restart) { job_->read(sink, restart); }

const ReadSummary& Reader::summary() const { return job_->summary; }

std::string_view Reader::word(std::uint32_t id) const { return job_->word(id); }

std::string_view Reader::node_name(std::uint32_t id) const { return job_->nodes.name(id); }

}  // namespace cbmon
