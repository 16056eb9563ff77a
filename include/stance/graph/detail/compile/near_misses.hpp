#pragma once

// A parent needs no header, so a typo in a child's would quietly make a new one. So would one in
// the name of a section that is meant to change a template's child.

#include <string>
#include <vector>

#include "stance/graph/detail/compile/outline.hpp"

namespace stance::detail {

class NearMisses {
 public:
  NearMisses(const Outline& outline, DiagnosticList& diagnostics)
      : nodes_{outline.Nodes()}, diagnostics_{diagnostics} {}

  void Warn() {
    for (std::size_t state = 1; state < nodes_.size(); ++state) {
      if (!WarnOfAddedChild(state)) WarnOfParent(state);
    }
  }

 private:
  /// An inner copy has a higher number than those around it.
  bool WarnOfAddedChild(std::size_t state) {
    const Span span = nodes_[state].section->name.span;
    const Outline::Node& eldest = nodes_[nodes_[nodes_[state].parent].firstChild];
    if (nodes_[state].depth <= 1 || eldest.section->name.span.origin <= span.origin) return false;
    const std::string meant = FindNearSibling(state, span.origin + 1);
    if (meant.empty()) return false;
    diagnostics_.Warning(span,
                         "this adds a child " + Quoted(NameOf(state)) +
                             " to the copy, though the template has " + Quoted(meant),
                         meant);
    return true;
  }

  void WarnOfParent(std::size_t state) {
    const Outline::Node& node = nodes_[state];
    if (node.section->hasHeader || nodes_[node.firstChild].nextSibling != 0) return;
    const std::string meant = FindNearSibling(state);
    if (meant.empty()) return;
    const std::string what = node.region == state ? "region " : "parent ";
    diagnostics_.Warning(node.section->name.span, "this makes a " + what + Quoted(NameOf(state)) +
                                                      " of one state, though there is a " +
                                                      (node.region == state ? what : "state ") +
                                                      Quoted(meant));
  }

  /// Empty if there is none. `Hit2` is no slip for `Hit1`.
  std::string FindNearSibling(std::size_t state, std::uint32_t leastOrigin = 0) {
    const std::string_view name = NameOf(state);
    if (name.size() <= 2) return "";
    NearestName nearest{name, name.size() < 6 ? 1U : 2U};
    for (std::size_t other = nodes_[nodes_[state].parent].firstChild; other != 0 && triesLeft_ != 0;
         other = nodes_[other].nextSibling, --triesLeft_) {
      if (nodes_[other].section->name.span.origin >= leastOrigin &&
          WithoutNumber(NameOf(other)) != WithoutNumber(name))
        nearest.Offer(NameOf(other));
    }
    return nearest.Name();
  }

  [[nodiscard]] std::string_view NameOf(std::size_t state) const {
    return ShortName(nodes_[state].section->name.text);
  }

  static std::string_view WithoutNumber(std::string_view name) {
    return name.substr(0, name.find_last_not_of("0123456789") + 1);
  }

  const std::vector<Outline::Node>& nodes_;
  DiagnosticList& diagnostics_;
  std::size_t triesLeft_ = 100'000;  ///< It keeps the load linear.
};

}  // namespace stance::detail
