#pragma once

#include <functional>
#include <vector>

#include "host/protocol/group.hpp"

namespace cbmon {

/// Carries the sections of a message to and from the groups of one half. Both halves make the same groups in
/// the same order, and number them from 1. Channel 0 is for a site's news of its nodes.
class Channels {
 public:
  static constexpr std::uint32_t news = 0;

  Channels(const Groups& groups, const SiteMap& sites) : sites_(sites) {
    for (const auto& group : groups) {
      if (!group->only_measures()) groups_.push_back(group.get());
    }
  }

  void write(Outbox& out) const {
    for (std::uint32_t index = 0; index < groups_.size(); ++index) {
      out.select(index + 1);
      groups_[index]->write(out);
    }
  }

  /// `read_news` is null where a message can have none.
  void read(ByteSpan message, std::uint32_t site,
            const std::function<void(MessageSection&)>& read_news) const {
    for (ByteReader in(message); !in.done();) {
      MessageSection section(in, sites_, site);
      if (section.channel() == news && read_news) {
        read_news(section);
      } else {
        groups_[ByteReader::below(section.channel() - 1, groups_.size())]->read(section);
      }
    }
  }

 private:
  const SiteMap& sites_;
  std::vector<Group*> groups_;
};

}  // namespace cbmon
