#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "stance/graph/detail/text/characters.hpp"

// Boxes and arrows, and how each language writes them. Nodes are named by number and labels are
// escaped, so no name can be taken for syntax.

namespace stance::detail {

struct Diagram {
  struct Node {
    std::vector<std::string> lines;  ///< Its name, and then any notes.
    bool isState = true;
    bool isRegion = false;
    std::size_t parent = 0;
    std::vector<std::size_t> children{};
  };
  using Ends = std::pair<std::size_t, std::size_t>;

  std::size_t AddNode(std::string_view label, bool isState = true) {
    nodes.push_back({{std::string{label}}, isState});
    return nodes.size() - 1;
  }

  /// Rules between the same two nodes share an arrow.
  void AddArrow(std::size_t from, std::size_t to, std::string_view label) {
    std::vector<std::string>& lines = arrows[{from, to}];
    if (!label.empty()) lines.emplace_back(label);
  }

  /// Once all the nodes have their parents.
  void Nest() {
    for (std::size_t i = 1; i < nodes.size(); ++i) nodes[nodes[i].parent].children.push_back(i);
  }

  /// Whether an arrow's end is a cluster's border. If the other end is inside, it is its entry dot.
  [[nodiscard]] bool EndsOnBorder(std::size_t end, std::size_t other) const {
    while (other != 0 && other != end) other = nodes[other].parent;
    return other == 0 && !nodes[end].children.empty();
  }

  std::vector<Node> nodes{1};  ///< 0 is the page.
  std::map<Ends, std::vector<std::string>> arrows;
};

inline std::string MermaidText(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) {
    if (!text.empty()) text += "<br>";
    for (const char letter : Printable(line)) {
      // Mermaid reads labels as Markdown and HTML, so all ASCII punctuation goes in as entities.
      const auto byte = static_cast<unsigned char>(letter);
      // So does the space in `direction LR`, which Mermaid obeys anywhere in a line.
      const bool isSpace = byte == ' ' && !text.ends_with("direction");
      const bool plain = byte >= 0x80 || isSpace || (byte != '_' && IsNameCharacter(byte));
      text += plain ? std::string{letter} : '#' + std::to_string(byte) + ';';
    }
  }
  return '"' + (text.find_first_not_of(' ') == std::string::npos ? "#32;" : text) + '"';
}

inline void WriteMermaidNodes(const Diagram& diagram, std::size_t parent, const std::string& indent,
                              std::string& out) {
  for (const std::size_t index : diagram.nodes[parent].children) {
    const Diagram::Node& node = diagram.nodes[index];
    const std::string number = std::to_string(index);
    const std::string label = MermaidText(node.lines);
    if (node.children.empty()) {
      out.append(indent).append("n").append(number).append(node.isState ? '(' + label + ")\n"
                                                                        : "{{" + label + "}}\n");
      continue;
    }
    out.append(indent).append("subgraph c").append(number).append(" [").append(label).append("]\n");
    out.append(indent).append("  n").append(number).append("((\" \"))\n");
    WriteMermaidNodes(diagram, index, indent + "  ", out);
    out.append(indent).append("end\n");
    if (node.isRegion)
      out.append(indent).append("style c").append(number).append(" stroke-dasharray: 5 5\n");
  }
}

inline std::string WriteMermaid(const Diagram& diagram) {
  std::string out = "flowchart LR\n";
  WriteMermaidNodes(diagram, 0, "  ", out);
  for (const auto& [ends, lines] : diagram.arrows) {
    const auto [from, to] = ends;
    out += (diagram.EndsOnBorder(from, to) ? "  c" : "  n") + std::to_string(from) + " -->";
    if (!lines.empty()) out += '|' + MermaidText(lines) + '|';
    out += (diagram.EndsOnBorder(to, from) ? " c" : " n") + std::to_string(to) + '\n';
  }
  return out;
}

inline std::string DotText(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) {
    if (!text.empty()) text += "\\n";
    for (const char letter : Printable(line)) {
      if (letter == '"' || letter == '\\') text += '\\';
      text += letter;
      if (letter == '&') text += "amp;";
    }
  }
  return '"' + text + '"';
}

inline void WriteDotNodes(const Diagram& diagram, std::size_t parent, const std::string& indent,
                          std::string& out) {
  for (const std::size_t index : diagram.nodes[parent].children) {
    const Diagram::Node& node = diagram.nodes[index];
    const std::string number = std::to_string(index);
    const std::string label = DotText(node.lines);
    if (node.children.empty()) {
      out.append(indent).append("n").append(number).append(" [label=").append(label);
      out += node.isState ? "]\n" : ", shape=hexagon, style=dashed]\n";
      continue;
    }
    out.append(indent).append("subgraph cluster").append(number).append(" {\n");
    out.append(indent)
        .append("  label=")
        .append(label)
        .append(node.isRegion ? "; style=\"rounded,dashed\"\n" : "; style=rounded\n");
    out.append(indent).append("  n").append(number).append(
        " [shape=point, width=0.12, fillcolor=black]\n");
    WriteDotNodes(diagram, index, indent + "  ", out);
    // Arrows leave from a hidden point after the children, so that their labels fall outside.
    out.append(indent).append("  x").append(number).append(" [shape=point, style=invis]\n");
    for (const std::size_t child : node.children) {
      out.append(indent).append(diagram.nodes[child].children.empty() ? "  n" : "  x");
      out.append(std::to_string(child)).append(" -> x").append(number).append(" [style=invis]\n");
    }
    out.append(indent).append("}\n");
  }
}

inline std::string WriteDot(const Diagram& diagram) {
  std::string out =
      "digraph stance {\n"
      "  graph [rankdir=LR, compound=true, newrank=true, fontname=Helvetica]\n"
      "  node [shape=box, style=\"rounded,filled\", fillcolor=\"#e8eefc\", fontname=Helvetica]\n"
      "  edge [color=\"#667088\", fontname=Helvetica, fontsize=10]\n";
  WriteDotNodes(diagram, 0, "  ", out);
  for (const auto& [ends, lines] : diagram.arrows) {
    const auto [from, to] = ends;
    out += (diagram.EndsOnBorder(from, to) ? "  x" : "  n") + std::to_string(from) + " -> n" +
           std::to_string(to) + " [label=" + DotText(lines);
    if (diagram.EndsOnBorder(from, to)) out += ", ltail=cluster" + std::to_string(from);
    if (diagram.EndsOnBorder(to, from)) out += ", lhead=cluster" + std::to_string(to);
    out += "]\n";
  }
  return out + "}\n";
}

}  // namespace stance::detail
