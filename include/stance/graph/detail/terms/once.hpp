#pragma once

#include "stance/graph/detail/terms/term_kind.hpp"

// `once`, together with the first term of its rule.

namespace stance::detail {

class OnceTerm final : public TermOf<OnceTerm> {
 public:
  /// `first` is null if the rule has no condition.
  OnceTerm(const MemorySlot& fired, const Term* first) : fired_{fired}, first_{first} {}

  [[nodiscard]] bool Holds(const TermInput& input) const override {
    if (fired_.Get(MemoryOf(input.Instance())) != 0) return false;
    return first_ == nullptr || input.Ask(*first_) != first_->negated;
  }

  [[nodiscard]] TermFacts Facts() const override {
    return {IdentityOf("once", {AddressOf(&fired_)})};
  }

  /// Half of the agents may have the mark, so it is tested beside a word test, with no branch.
  std::size_t Split(const BatchInput& batch, BatchIndex* open, std::size_t count,
                    BatchIndex* passed) const {
    const WordTest* const word =
        first_ != nullptr && !first_->negated ? first_->WordTestOn(batch.Clock()) : nullptr;
    if (word == nullptr || batch.instances.listed != nullptr)
      return TermOf::Split(batch, open, count, passed);

    const auto holds = [test = *word, words = batch.agents + word->offset,
                        marks = batch.instances.first + InstanceBytes(fired_.word),
                        bit = MemoryWord{1} << fired_.shift,
                        stride = batch.stride](BatchIndex member) STANCE_DETAIL_ALWAYS_INLINE {
      const std::size_t offset = static_cast<std::size_t>(member) * stride;
      const auto passes = static_cast<MemoryWord>(test.HoldsFor(LoadWord(words, offset)));
      return passes > (LoadWord(marks, offset) & bit);
    };
    return SplitBy(holds, open, count, passed);
  }

 private:
  const MemorySlot& fired_;
  const Term* first_;
};

}  // namespace stance::detail
