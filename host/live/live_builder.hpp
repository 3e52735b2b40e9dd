#pragma once

#include <optional>

#include "host/input/batch_builder.hpp"
#include "host/replay/recorder.hpp"

namespace cbmon {

/// What all inputs need in order to parse under one Schema, which must outlive it.
struct Grammar {
  Grammar(const Schema& rules_schema, bool ignores_node)
      : schema(rules_schema),
        ignore_node(ignores_node),
        fields(schema, ignore_node),
        keywords(schema.keywords, schema.every_word) {}

  const Schema& schema;
  bool ignore_node;
  Fields fields;
  Keywords keywords;
};

/// A BatchBuilder for an input without end. Such a builder never forgets a name, so it is replaced now and
/// then.
class LiveBuilder {
 public:
  /// `grammar` must outlive it.
  LiveBuilder(const Grammar& grammar, TimeGate gate) : grammar_(grammar), gate_(std::move(gate)) {}

  /// The builder for the next batch.
  BatchBuilder& next() {
    constexpr std::size_t max_own_names = std::size_t{1} << 17;
    if (!builder_ || builder_->words().size() + builder_->nodes().size() >
                         grammar_.keywords.words.size() + max_own_names) {
      const BatchBuilder& builder =
          builder_.emplace(grammar_.schema, grammar_.fields, grammar_.keywords, grammar_.ignore_node, gate_);
      vocabulary_ = {{[&builder](std::uint32_t id) { return builder.nodes().word(id); }},
                     {[&builder](std::uint32_t id) { return builder.words().word(id); }}};
    }
    return *builder_;
  }

  /// Of the last batch.
  [[nodiscard]] Vocabulary& vocabulary() { return vocabulary_; }

 private:
  const Grammar& grammar_;
  TimeGate gate_;
  std::optional<BatchBuilder> builder_;
  Vocabulary vocabulary_;
};

}  // namespace cbmon
