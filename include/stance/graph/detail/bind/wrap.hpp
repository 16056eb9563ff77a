#pragma once

// Wraps the game's callables for binding_table.hpp.

#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "stance/graph/detail/bind/agent_copies.hpp"
#include "stance/graph/detail/bind/instance_locator.hpp"
#include "stance/graph/detail/bind/signature.hpp"
#include "stance/graph/limits.hpp"

namespace stance::detail {

template <class TAgent>
STANCE_DETAIL_ALWAYS_INLINE inline TAgent& AgentOf(HookContext& context) {
  return *reinterpret_cast<TAgent*>(ContextAccess::Of(context).agent);
}

/// Notices if a callable changes the size or the storage of the vector that is being updated. Where
/// the optimiser sees that the callable leaves that alone, it costs nothing.
template <class TAgent>
class VectorWatch {
 public:
  STANCE_DETAIL_ALWAYS_INLINE explicit VectorWatch(const void* vector)
      : vector_{static_cast<const std::vector<TAgent>*>(vector)} {
    if (vector_ == nullptr) return;
    first_ = vector_->data();
    size_ = vector_->size();
  }

  [[nodiscard]] STANCE_DETAIL_ALWAYS_INLINE bool HasChanged() const {
    return vector_ != nullptr && (vector_->data() != first_ || vector_->size() != size_);
  }

 private:
  const std::vector<TAgent>* vector_;
  const TAgent* first_ = nullptr;
  std::size_t size_ = 0;
};

/// `TRun` is a lambda with no captures, from the callable, the agent, the context and the arguments
/// to the answer. What may run on every tick gets a loop for crowds too.
template <class TAgent, class TResult, bool kRunsEveryTick, class TCallable, class TRun>
void Wrap(Hook& hook, TCallable callable, TRun /*run*/) {
  hook.Own(ShareCopyOf(std::move(callable)));
  hook.call = [](void* own, HookContext& context, const Argument* arguments) -> bool {
    HookFrame& frame = ContextAccess::Of(context);
    const VectorWatch<TAgent> watch{frame.vector};
    const bool answer =
        TRun{}(*static_cast<TCallable*>(own), AgentOf<TAgent>(context), context, arguments);
    if (watch.HasChanged()) frame.interrupted = true;
    return answer;
  };
  if constexpr (kRunsEveryTick) {
    hook.loop = [](void* own, HookContext& context, const Argument* arguments, std::byte** next,
                   std::byte** end, [[maybe_unused]] bool usual) -> LoopEnd {
      HookFrame& frame = ContextAccess::Of(context);
      const auto loop = [&](const void* vector, bool goesOnAt)
                            STANCE_DETAIL_ALWAYS_INLINE -> LoopEnd {
        const VectorWatch<TAgent> watch{vector};
        frame.interrupted = false;  // It is so already, but the optimiser must know.
        for (; next != end; ++next) {
          frame.SetAgent(*next);
          const bool passed = TRun{}(*static_cast<TCallable*>(own), AgentOf<TAgent>(context),
                                     context, arguments) != goesOnAt;
          if (watch.HasChanged()) frame.interrupted = true;
          if (STANCE_DETAIL_CHANCE(passed || frame.interrupted, 0.03)) return {next, passed};
        }
        return {end, false};
      };
      // Each case has a loop of its own, in which the optimiser knows what it would have to test.
      if constexpr (!std::is_void_v<TResult>) {
        if (usual) return frame.vector != nullptr ? loop(frame.vector, true) : loop(nullptr, true);
      }
      return frame.vector != nullptr ? loop(frame.vector, false) : loop(nullptr, false);
    };
  }
}

/// Calls one of the game's callables. With no `TResult`, it gives false.
template <class TResult, class TCallable, class... TArguments>
STANCE_DETAIL_ALWAYS_INLINE inline bool Answer(TCallable& callable, HookContext& context,
                                               TArguments&&... arguments) {
  if constexpr (std::is_void_v<TResult>) {
    static_cast<void>(Invoke(callable, context, static_cast<TArguments&&>(arguments)...));
    return false;
  } else {
    return static_cast<bool>(Invoke(callable, context, static_cast<TArguments&&>(arguments)...));
  }
}

// NOLINTBEGIN(performance-unnecessary-value-param): each is moved, unless it fails its assertion

template <class TCallable, class TResult, class TAgent>
constexpr bool CheckHook() {
  constexpr bool kFits = Gives<TCallable, TResult, TAgent&>;
  static_assert(kFits,
                "A hook, a guard or a value takes (Agent&) or (Agent&, stance::HookContext&). A "
                "guard returns bool, and a value returns a number.");
  return kFits;
}

/// For guards, whose `TResult` is bool, and for enter and exit hooks.
template <class TAgent, class TResult, class TCallable>
void SetHook(Hook& hook, TCallable callable) {
  if constexpr (CheckHook<TCallable, TResult, TAgent>()) {
    NoteCopy<TAgent, TakesCopy<TCallable, TAgent>(), TCallable>(hook);
    Wrap<TAgent, TResult, false>(
        hook, std::move(callable),
        [](TCallable& own, TAgent& agent, HookContext& context, const Argument*) {
          return Answer<TResult>(own, context, agent);
        });
  }
}

template <class TAgent, class TCallable>
void SetStay(Hook& hook, TCallable callable) {
  constexpr bool kFits = Takes<TCallable, TAgent&, float> || Takes<TCallable, TAgent&>;
  static_assert(
      kFits,
      "OnStay takes (Agent&) or (Agent&, float dt), and then optionally a stance::HookContext&. "
      "So does a phase's hook.");
  if constexpr (kFits) {
    if constexpr (Takes<TCallable, TAgent&, float>) {
      NoteCopy<TAgent, TakesCopy<TCallable, TAgent, float>(), TCallable>(hook);
    } else {
      NoteCopy<TAgent, TakesCopy<TCallable, TAgent>(), TCallable>(hook);
    }
    Wrap<TAgent, void, true>(
        hook, std::move(callable),
        [](TCallable& own, TAgent& agent, HookContext& context, const Argument*)
            STANCE_DETAIL_ALWAYS_INLINE {
              if constexpr (Takes<TCallable, TAgent&, float>) {
                return Answer<void>(own, context, agent, float{ContextAccess::Of(context).dt});
              } else {
                return Answer<void>(own, context, agent);
              }
            });
  }
}

template <class TAgent, class TValue, class TPointer>
std::optional<MemberWord> WordOf([[maybe_unused]] TPointer member) {
  constexpr bool kIsWord =
      sizeof(TValue) == 4 && (std::is_integral_v<TValue> || std::is_same_v<TValue, float>);
  if constexpr (kIsWord && FixedMemberOf<TPointer, TAgent, const TValue>) {
    const WordType type = std::is_same_v<TValue, float> ? WordType::Float
                          : std::is_signed_v<TValue>    ? WordType::Signed
                                                        : WordType::Unsigned;
    return MemberWord{static_cast<std::uint32_t>(OffsetOf<TAgent, const TValue>(member)), type};
  } else {
    return std::nullopt;
  }
}

template <class TValue>
ExactNumber ToExactNumber(const TValue& value) {
  if constexpr (std::is_integral_v<TValue> && sizeof(TValue) == 8) {
    return ExactNumber::Of(
        std::conditional_t<std::is_signed_v<TValue>, std::int64_t, std::uint64_t>{value});
  } else {
    return {static_cast<double>(value)};
  }
}

template <class TData>
void SetDataType(BoundCondition& event) {
  constexpr bool kFits = std::is_trivially_copyable_v<TData> && sizeof(TData) <= kMaxEventBytes &&
                         alignof(TData) <= 16;
  static_assert(kFits,
                "An event's data is kept in the instance, so it is trivially copyable, at most 32 "
                "bytes, and aligned to at most 16. For more, send an id.");
  event.dataType = Payload::Of<std::remove_cv_t<TData>>(nullptr);
#if defined(__GNUC__) && !defined(__clang__)
  if constexpr (kFits) {
    event.clearPadding = [](void* data) {
      __builtin_clear_padding(static_cast<std::remove_cv_t<TData>*>(data));
    };
  }
#endif
}

template <class TData, class TCallable>
void SetField(BoundField& bound, TCallable callable) {
  constexpr bool kFits =
      requires(const TData& data) { static_cast<double>(std::invoke(callable, data)); };
  static_assert(kFits,
                "Field takes a pointer to a number in the event's data, or a callable from (const "
                "Data&) to a number.");
  if constexpr (kFits) {
    bound.isFloat =
        std::is_same_v<std::decay_t<std::invoke_result_t<TCallable&, const TData&>>, float>;
    SetCallable(bound.read, std::move(callable), [](TCallable& own, const void* data) {
      return ToExactNumber(std::invoke(own, *static_cast<const TData*>(data)));
    });
  }
}

template <class TAgent, class TCallable>
void SetValue(BoundValue& bound, TCallable callable) {
  if constexpr (CheckHook<TCallable, double, TAgent>()) {
    using Value = std::decay_t<ResultOf<TCallable, TAgent&>>;
    bound.isFloat = std::is_same_v<Value, float>;
    if constexpr (std::is_member_object_pointer_v<TCallable>) {
      bound.word = WordOf<TAgent, Value>(callable);
    }
    SetCallable(bound.read, std::move(callable), [](TCallable& own, HookContext& context) {
      HookFrame& frame = ContextAccess::Of(context);
      const VectorWatch<TAgent> watch{frame.vector};
      const ExactNumber value =
          ToExactNumber<Value>(Invoke(own, context, AgentOf<TAgent>(context)));
      if (watch.HasChanged()) frame.interrupted = true;
      return value;
    });
  }
}

template <class TAgent, class TCallable, class TResult, class... T>
constexpr bool FitsFile(TypeList<T...> /*parameters*/) {
  if constexpr (sizeof...(T) <= kMaxArguments && (FileParameter<T> && ...)) {
    return Gives<TCallable, TResult, TAgent&, T...>;
  } else {
    return false;
  }
}

template <class... T>
constexpr auto IndicesOf(TypeList<T...> /*parameters*/) {
  return std::index_sequence_for<T...>{};
}

/// For a trigger or an action, which takes arguments from the file.
template <class TAgent, class TResult, class TCallable, class... T, std::size_t... kIndices>
void WrapCall(Hook& hook, TCallable callable, TypeList<T...> /*parameters*/,
              std::index_sequence<kIndices...> /*indices*/) {
  if constexpr (std::is_void_v<TResult>)
    NoteCopy<TAgent, TakesCopy<TCallable, TAgent, T...>(), TCallable>(hook);
  hook.parameters = {DescribeParameter<T>()...};
  Wrap<TAgent, TResult, true>(
      hook, std::move(callable),
      [](TCallable& own, TAgent& agent, HookContext& context,
         [[maybe_unused]] const Argument* arguments) STANCE_DETAIL_ALWAYS_INLINE {
        return Answer<TResult>(own, context, agent, ToParameter<T>(arguments[kIndices])...);
      });
}

template <class TAgent, class TCallable>
void SetTrigger(Hook& hook, TCallable callable) {
  constexpr decltype(ParametersOf<TCallable, TAgent>()) kParameters;
  constexpr bool kFits = FitsFile<TAgent, TCallable, bool>(kParameters);
  static_assert(
      kFits,
      "A trigger takes (Agent&), then up to four float, int or std::string_view, and then "
      "optionally a stance::HookContext&. It returns bool.");
  if constexpr (kFits) {
    WrapCall<TAgent, bool>(hook, std::move(callable), kParameters, IndicesOf(kParameters));
  }
}

/// A member function that takes an `int` is a trigger of any number, but an action of whole ones.
template <class TCallable, class TAgent>
auto ActionParametersOf() {
  if constexpr (std::is_member_function_pointer_v<TCallable>) {
    return WithoutContext(DeclaredParameters<TCallable, TAgent>());
  } else {
    return ParametersOf<TCallable, TAgent>();
  }
}

template <class TAgent, class TCallable>
void SetAction(Hook& hook, TCallable callable) {
  constexpr decltype(ActionParametersOf<TCallable, TAgent>()) kParameters;
  constexpr bool kFits = FitsFile<TAgent, TCallable, void>(kParameters);
  static_assert(
      kFits,
      "An action takes (Agent&), then up to four float, int or std::string_view, and then "
      "optionally a stance::HookContext&.");
  if constexpr (kFits) {
    WrapCall<TAgent, void>(hook, std::move(callable), kParameters, IndicesOf(kParameters));
  }
}

// NOLINTEND(performance-unnecessary-value-param)

}  // namespace stance::detail
