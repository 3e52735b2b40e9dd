#include "host/cluster/link.hpp"

namespace cbmon {

std::string cause_of(Refusal refusal) {
  switch (refusal) {
    case Refusal::none:
      break;
    case Refusal::version:
      return "they speak different wire versions; run one release of cbmon everywhere";
    case Refusal::build:
      return "they are different builds of cbmon; run one release everywhere, and for pca_score one package";
    case Refusal::rules:
      return "they have different rules";
    case Refusal::protocol:
      return "they were given different protocols";
    case Refusal::shard:
      return "they were given different numbers of shards";
    case Refusal::unexpected:
      return "the coordinator expects no site of this name";
    case Refusal::retired:
      return "the site has been retired";
    case Refusal::failed:
      return "the coordinator has stopped with an error, which its own output gives";
    case Refusal::twin:
      return "another live process already has this part";
  }
  return {};
}

Volume Flow::total() const {
  Volume sum;
  for (const Volume& part : {protocol, heartbeats, control, repeats}) {
    sum.messages += part.messages;
    sum.bytes += part.bytes;
  }
  return sum;
}

}  // namespace cbmon
