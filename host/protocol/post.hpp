#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/wire/cell_lists.hpp"

namespace cbmon {

/// Takes the sections of a round. A joined run only charges for them; apart they are written.
class Post {
 public:
  Post(Traffic& traffic, std::uint32_t nodes, CellLists& lists)
      : traffic_(&traffic), nodes_(nodes), lists_(&lists) {}
  explicit Post(Outbox& outbox) : outbox_(&outbox) {}

  /// A section for each node that has any of the cells. See CellLists.
  template <class Kind, class Put>
  void send_cells(Kind kind, CellLists::Shape shape, std::span<const Cell> cells, Put put) {
    if (cells.empty()) return;
    if (outbox_ != nullptr) return CellLists::write(*outbox_, kind, shape, cells, put);
    lists_->charge(*traffic_, nodes_, shape, cells, put);
  }

  /// The same section to all, which `put(out)` encodes.
  template <class Kind, class Put>
  void send_to_all(Kind kind, Put put) {
    if (outbox_ != nullptr) {
      ByteWriter text;
      put(text);
      outbox_->for_all_sites(kind, text.bytes);
    } else {
      ByteCounter size;
      put(size);
      traffic_->add_section_for_all(size.bytes);
    }
  }

 private:
  Outbox* outbox_ = nullptr;
  Traffic* traffic_ = nullptr;
  std::uint32_t nodes_ = 0;
  CellLists* lists_ = nullptr;
};

/// The sites that owe an answer to a question that went to all.
class AwaitedSites {
 public:
  void await_all(const SiteMap& sites) {
    answered_.assign(sites.sites(), false);
    missing_ = sites.sites();
  }
  void take_answer(std::uint32_t site) {
    expect(missing_ != 0 && !answered_[site], "an answer to no question");
    answered_[site] = true;
    --missing_;
  }
  void expect_none() const { expect(missing_ == 0, "a site did not answer"); }

 private:
  std::vector<bool> answered_;
  std::uint32_t missing_ = 0;
};

}  // namespace cbmon
