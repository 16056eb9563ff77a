#pragma once

// What a run has been through: each region's states and actions, and the changes.

#include <algorithm>
#include <set>

#include "chart.hpp"

namespace tool::play {

/// A place in a run.
struct Moment {
  std::size_t step = 0;  ///< How many of its steps have begun.
  long long tick = 0;
  double time = 0;  ///< Seconds.
};

class Timeline {
 public:
  /// Notes the innermost states that are active from then on.
  void SetActive(Moment at, const Chart& chart, const std::vector<std::string>& innermost,
                 std::string_view entered = {}) {
    const std::map<std::string, std::string> shown = chart.ByRegion(innermost);
    for (const std::string& name : innermost) RowOf(chart.RegionOf(name));  // In the file's order.
    for (const auto& [region, state] : shown) RowOf(region);
    for (Row& row : rows_) {
      const std::string* const state = Keep(shown.contains(row.name) ? shown.at(row.name) : "");
      const bool isAgain = !entered.empty() && chart.RegionOf(entered) == row.name;
      if (row.states.empty() || row.states.back().text != state || isAgain)
        row.states.push_back({at, state});
    }
  }

  /// It must follow the `SetActive` of the change.
  void AddChange(Moment at, const stance::GraphChangeReport& report) {
    stance::GraphChangeReport kept = report;
    for (std::string_view* const text : {&kept.previousName, &kept.nextName, &kept.rule})
      *text = *Keep(*text);
    changes_.push_back({at, kept});
  }

  /// An action, which is joined to the same one of the tick before.
  void AddMark(Moment at, const std::string& region, std::string_view text) {
    RowOf(region).marks.push_back({at, Keep(text)});
  }

  /// For a trace, which says itself for how many seconds a thing went on.
  void AddMark(Moment at, const std::string& region, std::string_view text, double length) {
    Row& row = RowOf(region);
    row.marks.push_back({at, Keep(text), length});
    row.longestMark = std::max(row.longestMark, length);
  }

  /// Forgets what the later steps did.
  void KeepSteps(std::size_t count) {
    changes_.erase(After(changes_, count), changes_.end());
    for (Row& row : rows_) {
      row.states.erase(After(row.states, count), row.states.end());
      row.marks.erase(After(row.marks, count), row.marks.end());
    }
  }

  [[nodiscard]] std::size_t ItemCount() const {
    std::size_t count = changes_.size();
    for (const Row& row : rows_) count += row.states.size() + row.marks.size();
    return count;
  }

  /// The last change up to that step, or null.
  [[nodiscard]] Json LastChange(std::size_t step, const Chart& chart) const {
    const auto after = After(changes_, step);
    return after != changes_.begin() ? chart.Change((after - 1)->report) : Json{};
  }

  /// The rows between two times, each with its state and its marks at that step.
  [[nodiscard]] Json Rows(double from, double to, std::size_t step) const {
    Json rows = Json::array();
    for (const Row& row : rows_) {
      const auto state = After(row.states, step);
      Json shown{{"name", row.name},
                 {"state", state != row.states.begin() ? *(state - 1)->text : ""},
                 {"states", States(row.states, from, to)},
                 {"marks", Marks(row, from, to)}};
      // A region that an edit has taken out is shown for as long as its past is.
      const auto isActive = [](const Json& visit) { return visit["name"] != ""; };
      if (row.name.empty() || std::any_of(shown["states"].begin(), shown["states"].end(), isActive))
        rows.push_back(std::move(shown));
    }
    return rows;
  }

  /// The texts of the marks that the step made, and how often. Each row's are in order.
  [[nodiscard]] std::vector<std::pair<std::string, int>> MarksOf(std::size_t step) const {
    std::vector<std::pair<std::string, int>> counts;
    std::map<const std::string*, std::size_t> places;
    for (const Row& row : rows_) {
      const auto end = After(row.marks, step);
      for (auto mark = step != 0 ? After(row.marks, step - 1) : row.marks.begin(); mark != end;
           ++mark) {
        const auto [place, isNew] = places.try_emplace(mark->text, counts.size());
        if (isNew) counts.emplace_back(*mark->text, 0);
        ++counts[place->second].second;
      }
    }
    return counts;
  }

 private:
  /// What a window is divided into. Nothing narrower can be seen.
  static constexpr double kColumns = 1000;

  struct Item {
    Moment at;
    const std::string* text;
    std::optional<double> length{};  ///< Seconds, for a trace's mark.

    [[nodiscard]] double End() const { return at.time + length.value_or(0); }
  };
  struct Row {
    std::string name;  ///< Its region's.
    std::vector<Item> states{}, marks{};
    double longestMark = 0;  ///< Seconds.
  };
  struct Change {
    Moment at;
    stance::GraphChangeReport report;
  };

  template <class T>
  static typename std::vector<T>::const_iterator After(const std::vector<T>& items,
                                                       std::size_t step) {
    return std::ranges::upper_bound(items, step, {}, [](const T& item) { return item.at.step; });
  }

  static auto From(const std::vector<Item>& items, double time) {
    return std::ranges::lower_bound(items, time, {}, [](const Item& item) { return item.at.time; });
  }

  /// Each lasts until the next begins.
  static Json States(const std::vector<Item>& items, double from, double to) {
    Json states = Json::array();
    auto item = From(items, from);
    for (item -= item != items.begin() ? 1 : 0; item != items.end() && item->at.time <= to;) {
      states.push_back({{"from", item->at.time}, {"name", *item->text}});
      item = std::max(item + 1, From(items, item->at.time + (to - from) / kColumns) - 1);
    }
    return states;
  }

  /// One that repeats on every tick, or too fast to be seen, is joined into one.
  static Json Marks(const Row& row, double from, double to) {
    struct Joined {
      const Item *first, *last;
    };
    const auto follows = [&](const Item& item, const Item& last) {
      return (!item.length && item.at.tick <= last.at.tick + 1) ||
             item.at.time - last.End() < (to - from) / kColumns;
    };
    std::vector<Joined> joined;
    std::map<const std::string*, std::size_t> latest;
    for (auto item = From(row.marks, from - row.longestMark);
         item != row.marks.end() && item->at.time <= to; ++item) {
      if (item->End() < from) continue;
      const auto found = latest.find(item->text);
      if (found != latest.end() && follows(*item, *joined[found->second].last)) {
        joined[found->second].last = &*item;
      } else {
        latest[item->text] = joined.size();
        joined.push_back({&*item, &*item});
      }
    }
    Json marks = Json::array();
    for (const auto [first, last] : joined)
      marks.push_back({{"from", first->at.time}, {"to", last->End()}, {"name", *first->text}});
    return marks;
  }

  Row& RowOf(const std::string& region) {
    const auto found = std::ranges::find(rows_, region, &Row::name);
    return found != rows_.end() ? *found : rows_.emplace_back(Row{region});
  }

  const std::string* Keep(std::string_view text) { return &*texts_.emplace(text).first; }

  std::vector<Row> rows_{1};
  std::vector<Change> changes_;
  std::set<std::string> texts_;  ///< Each once, for the items to point to.
};

}  // namespace tool::play
