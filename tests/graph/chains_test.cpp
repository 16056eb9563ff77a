// Calls inside each other, by way of hooks.

#include <algorithm>
#include <climits>
#include <cstdio>
#include <functional>
#include <stance/graph.hpp>
#include <vector>

#include "support/test.hpp"

#ifdef __linux__
#include <pthread.h>
#endif

using namespace test;

namespace {

struct Sentry {
  stance::GraphInstance brain;
  int alarms = 0;
};

/// Each sentry that runs `PassOn` calls `passOn` with the next.
struct Wall {
  void Build(const std::string& text, std::size_t count) {
    stance::Bindings<Sentry> bindings{&Sentry::brain};
    bindings.AllowUnboundStates();
    bindings.SetSeed([](const Sentry&) { return 1U; });
    bindings.AddEvent<int>("Alarm");
    const auto run = [this](Sentry& sentry, stance::HookContext& context) {
      ++sentry.alarms;
      if (const int* const data = context.Payload<int>()) heard.push_back(*data);
      if (&sentry != &sentries.back()) return passOn((&sentry)[1]);
      if (isRing) passOn(sentries[0]);
    };
    bindings.AddEffect("PassOn", run);
    bindings.AddPhase("Draw");
    bindings.AddState("Calm").On("Draw", run);
    graph = *stance::ParseGraph(bindings, text);
    sentries.assign(count, {});
    for (Sentry& sentry : sentries) graph.Start(sentry);
  }

  [[nodiscard]] std::ptrdiff_t CountAlarmed(int times = 1) const {
    return std::ranges::count(sentries, times, &Sentry::alarms);
  }

  Misuses misuse;
  stance::Graph<Sentry> graph;
  std::vector<Sentry> sentries;
  std::function<void(Sentry&)> passOn;
  std::vector<int> heard;
  bool isRing = false;
};

}  // namespace

TEST_CASE_METHOD(Wall, "A chain of dispatches has ended, in order, when the first returns") {
  Build("[Calm]\nAlarm do PassOn", 10);
  std::vector<stance::DispatchResult> results;
  passOn = [&](Sentry& next) {
    results.push_back(graph.Dispatch(next, "Alarm", static_cast<int>(heard.size())));
  };
  CHECK(graph.Dispatch(sentries[0], "Alarm", 0) == stance::DispatchResult::Fired);
  CHECK(heard == std::vector{0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
  CHECK(std::ranges::count(results, stance::DispatchResult::Queued) == 2);
}

TEST_CASE_METHOD(Wall, "A ring of dispatches of any size goes round once in a call") {
  const int count = GENERATE(2, 4, 5, 7, 8, 50);
  Build("[Calm]\nAlarm do PassOn", static_cast<std::size_t>(count));
  isRing = true;
  passOn = [&](Sentry& next) { graph.Dispatch(next, "Alarm"); };
  graph.Dispatch(sentries[0], "Alarm");
  CHECK(CountAlarmed() == count);
  graph.Update(sentries[0], 0.1f);
  CHECK(CountAlarmed(2) == count);
}

TEST_CASE_METHOD(Wall, "Every hook of a long chain may make a call that can't wait") {
  Build("[Calm]\nAlarm do PassOn", 20);
  std::vector<Sentry> recruits(19);
  passOn = [&](Sentry& next) {
    Sentry& recruit = recruits[static_cast<std::size_t>(&next - sentries.data() - 1)];
    CHECK(graph.Start(recruit));
    CHECK(graph.TryResetState(recruit, "Calm"));
    graph.Update(recruit, 0.1f);
    graph.Dispatch(next, "Alarm");
  };
  graph.Dispatch(sentries[0], "Alarm");
  CHECK(CountAlarmed() == 20);
}

// A sanitizer's frames are larger.
#if defined(__linux__) && !defined(STANCE_TEST_SANITIZED)
namespace {

/// A job that needs more stack crashes. Some processors have no thread as small.
void RunOnSmallStack(std::function<void()> job) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  const auto bytes =
      std::max<std::size_t>(std::size_t{64} << 10, static_cast<std::size_t>(PTHREAD_STACK_MIN));
  REQUIRE(pthread_attr_setstacksize(&attributes, bytes) == 0);
  const auto run = [](void* erased) -> void* {
    (*static_cast<std::function<void()>*>(erased))();
    return nullptr;
  };
  pthread_t thread{};
  REQUIRE(pthread_create(&thread, &attributes, run, &job) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

}  // namespace

TEST_CASE_METHOD(Wall, "Any chain of calls fits a thread with 64 KB of stack") {
  Build(R"(
[Calm]
Alarm -> Think
after 10ms -> Think
[Think] instant
-> Alert: 1 | Alert: 2
[Alert]
on enter PassOn
)",
        40);
  struct Chain {
    std::string name;
    std::function<void(Sentry&)> call;
    std::ptrdiff_t reached;
  };
  const Chain chains[] = {
      {"Dispatch", [&](Sentry& next) { graph.Dispatch(next, "Alarm"); }, 40},
      {"ForceSetState", [&](Sentry& next) { graph.ForceSetState(next, "Think"); }, 40},
      {"Send to a full instance",
       [&](Sentry& next) {
         for (int count = 0; count < 60; ++count) graph.Send(next, "Alarm", count);
       },
       40},
      {"TrySetState", [&](Sentry& next) { graph.TrySetState(next, "Think"); }, 5},
      {"Update", [&](Sentry& next) { graph.Update(next, 0.1f); }, 5},
      {"Update of a crowd", [&](Sentry& next) { graph.Update(std::span{&next, 1}, 0.1f); }, 3},
      {"Run for a crowd", [&](Sentry& next) { graph.Run(std::span{&next, 1}, "Draw", 0); }, 3},
      {"Restore", [&](Sentry& next) { graph.Restore(next, "Alert"); }, 5},
  };
  const Chain& chain = chains[GENERATE(range(0, 8))];
  std::ptrdiff_t most = 0;
  RunOnSmallStack([&] {
    const auto* const top = static_cast<const char*>(__builtin_frame_address(0));
    passOn = [&, top](Sentry& next) {
      most = std::max(most, top - static_cast<const char*>(__builtin_frame_address(0)));
      chain.call(next);
    };
    graph.Update(std::span{sentries}.first(1), 0.1f);
  });
  std::printf("a chain of %s takes %d KB of stack\n", chain.name.c_str(),
              static_cast<int>(most / 1024 + 1));
  CHECK(CountAlarmed() == chain.reached);
  if (&chain >= &chains[4]) CHECK(misuse.Said("too deep"));
}
#endif
