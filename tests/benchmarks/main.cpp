// Checks that the contenders agree, times them in interleaved runs, and prints one table.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>
#include <numeric>
#include <string>
#include <tuple>
#include <vector>

#include "contender.hpp"

namespace {

std::string Key(const Contender& contender) { return contender.workload + "/" + contender.name; }

/// Each contender's checksum, after the same few steps from a fresh start.
std::map<std::string, std::uint64_t> checksums;

/// Returns how many seconds its steps took, and counts their items.
double TimeRound(Run& run, std::size_t& items) {
  std::chrono::duration<double> time{};
  items = 0;
  for (int step = 0; step < run.StepsInRound(); ++step) {
    run.Prepare();
    const auto start = std::chrono::steady_clock::now();
    items += run.Step();
    time += std::chrono::steady_clock::now() - start;
  }
  return time.count();
}

void Measure(benchmark::State& state, const Contender& contender) {
  // Kept between repetitions, because a large crowd takes long to warm up.
  static std::map<std::string, std::unique_ptr<Run>> runs;
  std::unique_ptr<Run>& run = runs[Key(contender)];
  std::size_t items = 0;
  if (!run) {
    run = contender.make();
    for (int i = 0; i < 3; ++i) TimeRound(*run, items);
    checksums[Key(contender)] = run->Checksum();
  }
  TimeRound(*run, items);  // Brings the data back into the cache.
  while (state.KeepRunning()) state.SetIterationTime(TimeRound(*run, items));
  state.counters["items"] = static_cast<double>(items);
}

class Medians : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      times_[run.run_name.function_name].push_back(run.GetAdjustedRealTime() /
                                                   run.counters.at("items"));
    }
  }

  /// Nanoseconds an item, or 0 if it was filtered out.
  double Of(const std::string& key) {
    std::vector<double>& times = times_[key];
    std::sort(times.begin(), times.end());
    return times.empty() ? 0 : times[times.size() / 2];
  }

 private:
  std::map<std::string, std::vector<double>> times_;
};

/// False if two contenders of a workload did different work.
bool PrintTable(Medians& medians) {
  std::puts("| Workload | Contender | ns each | Ratio | To | Goal | Checksum |");
  std::puts("|---|---|--:|--:|---|---|---|");
  std::map<std::string, std::uint64_t> expected;
  std::map<std::string, std::vector<double>> gameTimes;
  bool agree = true;
  for (const Contender& contender : Contenders()) {
    const double time = medians.Of(Key(contender));
    if (time == 0) continue;
    if (contender.workload.starts_with(kGamePrefix)) gameTimes[contender.name].push_back(time);
    const std::uint64_t checksum = checksums[Key(contender)];
    const bool same = expected.try_emplace(contender.workload, checksum).first->second == checksum;
    agree = agree && same;
    std::printf("| %s | %s | %.2f | ", contender.workload.c_str(), contender.name.c_str(), time);
    const double baseline = medians.Of(contender.workload + "/" + contender.baseline);
    if (baseline > 0) std::printf("%.2f", time / baseline);
    std::printf(" | %s | ", contender.baseline.c_str());
    if (baseline > 0 && contender.goal > 0) {
      std::printf("%.2f %s", contender.goal, time / baseline <= contender.goal ? "met" : "MISSED");
    }
    std::printf(" | %08x%s |\n", static_cast<unsigned>(checksum >> 32), same ? "" : " DIFFERS");
  }
  for (const auto& [way, times] : gameTimes) {
    const double sum = std::accumulate(times.begin(), times.end(), 0.0);
    std::printf("| mean of the games | %s | %.2f | | | | |\n", way.c_str(),
                sum / static_cast<double>(times.size()));
  }
  return agree;
}

}  // namespace

int main(int argc, char** argv) {
  // Defaults come first, so that the user's flags win.
  std::vector<std::string> flags{argv[0], "--benchmark_repetitions=15", "--benchmark_min_time=0.05",
                                 "--benchmark_enable_random_interleaving=true"};
  flags.insert(flags.end(), argv + 1, argv + argc);
  std::vector<char*> arguments;
  arguments.reserve(flags.size());
  for (std::string& flag : flags) arguments.push_back(flag.data());
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;

  std::ranges::sort(Contenders(), {}, [](const Contender& contender) {
    return std::tuple{contender.workload, contender.name != contender.baseline, contender.name};
  });
  for (const Contender& contender : Contenders()) {
    benchmark::RegisterBenchmark(Key(contender).c_str(), Measure, contender)->UseManualTime();
  }
  Medians medians;
  if (benchmark::RunSpecifiedBenchmarks(&medians) == 0) return 2;
  return PrintTable(medians) ? 0 : 1;
}
