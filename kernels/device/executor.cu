#include <thrust/iterator/transform_iterator.h>

#include "kernels/cpu/parallel.hpp"
#include "kernels/device/executor.cuh"

namespace cbmon::CBMON_DEVICE_NAMESPACE {

struct ReadHit {
  const std::uint32_t* words;
  CBMON_SHARED Hit operator()(std::uint32_t index) const { return {index, words[index]}; }
};

struct IsNonzero {
  CBMON_SHARED bool operator()(const Hit& hit) const { return hit.word != 0; }
};

void DeviceExecutor::upload(std::span<const std::byte> bytes, std::byte* to) {
  // One core fills pinned memory at a fraction of the bus's speed. So several do, and while the last piece
  // crosses the bus.
  constexpr std::size_t piece = std::size_t{4} << 20;
  constexpr std::size_t worth_a_task = std::size_t{128} << 10;
  std::byte* pinned = pinned_.take(bytes.size());
  for (std::size_t done = 0; done < bytes.size(); done += piece) {
    const std::size_t size = std::min(piece, bytes.size() - done);
    parallel_ranges(size, worth_a_task, [&](std::size_t first, std::size_t last) {
      std::memcpy(pinned + done + first, bytes.data() + done + first, last - first);
    });
    stream_.copy(to + done, pinned + done, size);
  }
}

void DeviceExecutor::download(const std::byte* from, std::span<std::byte> to) {
  if (!to.empty()) downloads_.push_back({from, pinned_.take(to.size()), to});
}

void DeviceExecutor::finish() {
  const std::vector<Download>& all = downloads_;
  for (const Download& download : all) stream_.copy(download.pinned, download.from, download.to.size());
  stream_.wait();
  for (const Download& download : all) std::memcpy(download.to.data(), download.pinned, download.to.size());
  downloads_.clear();
}

void DeviceExecutor::wait() {
  finish();
  device_.reset();
  pinned_.reset();
}

void DeviceExecutor::select_nonzero(const std::uint32_t* words, std::size_t count, std::vector<Hit>& hits) {
  if (count > max_items) throw std::length_error("too many words for one selection");
  std::uint32_t found = 0;
  std::byte* kept = device_.take(count * sizeof(Hit));
  const auto items =
      thrust::make_transform_iterator(thrust::counting_iterator<std::uint32_t>(0), ReadHit{words});
  stream_.select(items, static_cast<std::uint32_t>(count), IsNonzero{}, reinterpret_cast<Hit*>(kept),
                 receive(std::span(&found, 1)), [this](std::size_t bytes) { return device_.take(bytes); });
  finish();
  hits.resize(found);
  download(kept, std::as_writable_bytes(std::span(hits)));
  wait();
}

}  // namespace cbmon::CBMON_DEVICE_NAMESPACE
