#include <algorithm>
#include <bit>

#include "kernels/device/executor.cuh"
#include "kernels/sparse/steps.cuh"

namespace cbmon::CBMON_DEVICE_NAMESPACE {

class DeviceCounts final : public SparseCounts {
 public:
  explicit DeviceCounts(std::uint64_t notable) : notable_(notable) { remake(0); }

  std::uint64_t apply(const KeywordBatch& added, const KeywordBatch& expired,
                      std::vector<KeywordPair>& risen) override {
    ++version_;
    const std::uint64_t lowered = in_pieces(expired, [&](const Piece& piece) { lower(piece); });
    return lowered + in_pieces(added, [&](const Piece& piece) { raise(piece, risen); });
  }

  void read(std::span<const KeywordPair> pairs, std::span<SparseCount> counts) override {
    executor_.for_each(1, pairs.size(), 1,
                       FindStep{slots_, executor_.send(pairs), executor_.receive(counts)});
    executor_.wait();
  }

  [[nodiscard]] std::size_t size() const override { return size_; }

 private:
  /// The words of one launch.
  struct Piece {
    std::span<const std::uint32_t> words;  ///< up to the end of the last one's record
    std::span<const std::uint32_t> later;  ///< see WordRows
    std::uint64_t pairs;
  };

  /// Any pair of a launch may be new and need a slot, so a launch is kept small beside the table. Returns
  /// the number of pairs.
  template <class Launch>
  std::uint64_t in_pieces(const KeywordBatch& batch, Launch launch) {
    later_.resize(batch.words.size());
    for (std::size_t record = 0; record < batch.node.size(); ++record) {
      const std::uint32_t end = batch.word_start[record + 1];
      for (std::uint32_t word = batch.word_start[record]; word < end; ++word) later_[word] = end - word - 1;
    }
    std::uint64_t all = 0;
    for (std::size_t first = 0, last = 0; first < later_.size(); first = last) {
      const std::uint64_t enough = std::clamp<std::uint64_t>(size_ / 2, 1 << 20, 1 << 28);
      std::uint64_t pairs = 0;
      while (last < later_.size() && pairs < enough) pairs += later_[last++];
      launch(Piece{batch.words.subspan(first, last - first + later_[last - 1]),
                   std::span(later_).subspan(first, last - first), pairs});
      all += pairs;
    }
    return all;
  }

  WordRows send(const Piece& piece) { return {executor_.send(piece.words), executor_.send(piece.later)}; }

  void lower(const Piece& piece) {
    TableChanges changes;
    executor_.for_each(piece.later.size(), WordRows::columns, 1,
                       LowerStep{slots_, send(piece), version_, executor_.receive(std::span(&changes, 1))});
    executor_.wait();
    size_ -= changes.ended;
  }

  void raise(const Piece& piece, std::vector<KeywordPair>& risen) {
    if (4 * (claimed_ + piece.pairs) > 3 * slots_.size()) remake(piece.pairs);
    risen_.grow(std::bit_ceil(piece.pairs));
    TableChanges changes;
    executor_.for_each(piece.later.size(), WordRows::columns, 1,
                       RaiseStep{slots_, send(piece), version_, notable_,
                                 executor_.receive(std::span(&changes, 1)), risen_.data()});
    executor_.wait();
    size_ += changes.begun;
    claimed_ += changes.claimed;

    if (changes.risen == 0) return;
    keys_.resize(changes.risen);
    executor_.load(risen_.data(), std::span(keys_));
    executor_.wait();
    for (const std::uint64_t key : keys_) risen.push_back(pair_of(key));
  }

  /// Moves to a table that is at most half full once it has this many more pairs.
  void remake(std::uint64_t more) {
    constexpr unsigned smallest_bits = 10;
    const unsigned bits = std::max(smallest_bits, static_cast<unsigned>(std::bit_width(2 * (size_ + more))));
    DeviceExecutor::Buffer<Slot> memory;
    memory.grow(std::size_t{1} << bits);
    const Slots slots{memory.data(), bits};
    if (size_ != 0)
      executor_.for_each(slots_.size() / MoveStep::columns, MoveStep::columns, 1, MoveStep{slots_, slots});
    executor_.wait();
    memory_ = std::move(memory);
    slots_ = slots;
    claimed_ = size_;
  }

  DeviceExecutor::Buffer<Slot> memory_;
  DeviceExecutor::Buffer<std::uint64_t> risen_;
  DeviceExecutor executor_;

  std::uint64_t notable_;
  Slots slots_;
  std::size_t size_ = 0;
  std::size_t claimed_ = 0;
  std::uint32_t version_ = 0;
  std::vector<std::uint32_t> later_;
  std::vector<std::uint64_t> keys_;
};

std::unique_ptr<SparseCounts> make_sparse_counts(std::uint64_t notable) {
  return std::make_unique<DeviceCounts>(notable);
}

}  // namespace cbmon::CBMON_DEVICE_NAMESPACE
