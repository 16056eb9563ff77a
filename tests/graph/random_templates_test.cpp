// A random graph with templates does what it does with the copies written out.

#include <cctype>
#include <sstream>
#include <stance/graph/detail/syntax/tokens.hpp>

#include "graph/random_actors.hpp"
#include "support/test.hpp"

using namespace test;

namespace {

using SizedActor = ActorWith<stance::SizedGraphInstance<4096>>;

/// Rewrites a random graph's text, so that some states with their children are copies. Their names,
/// numbers and targets become parameters at random.
class Templater {
 public:
  Templater(const RandomGraph& graph, Dice& dice) : graph_{graph}, dice_{dice} {
    std::istringstream lines{graph.Text()};
    std::string* into = &settings_;
    std::size_t next = 0;
    for (std::string line; std::getline(lines, line);) {
      if (line[0] == '[') into = &sections_[graph.sections[next++].owner];
      *into += line + '\n';
    }
  }

  /// The file, and the same with each copy written out.
  std::pair<std::string, std::string> Texts() {
    std::string file = settings_, plain = settings_;
    for (const RandomGraph::Section& section : graph_.sections) {
      if (section.owner != kNone && graph_.Parent(section.owner) != kNone) continue;
      file += section.owner == kNone ? sections_[kNone] : Write(section.owner, "");
      plain += section.owner == kNone ? sections_[kNone] : WriteOut(section.owner);
    }
    return {file + templates_, plain};
  }

  int nestedCount = 0;  ///< Of the copies that stand in a template.

 private:
  std::string WriteOut(int state) {
    std::string text = sections_[state];
    for (const int child : graph_.Children(state)) text += WriteOut(child);
    return text;
  }

  /// `parent` is empty, or ends in a dot.
  std::string Write(int state, const std::string& parent) {
    const bool isCopy = dice_.OneIn(2);
    const std::string name = isCopy ? 'T' + std::to_string(state) : parent + StateName(state);
    std::string text = sections_[state].substr(sections_[state].find(']') + 1);
    for (const int child : graph_.Children(state)) text += Write(child, name + '.');
    if (!isCopy) return '[' + name + ']' + text;

    std::string parameters, defaults, arguments;
    const auto replace = [&](const std::string& piece) {
      if (piece == StateName(state) && parent.empty() && dice_.OneIn(2)) return std::string{name};
      if (!dice_.OneIn(3)) return piece;
      const std::string parameter = 'P' + std::to_string(++count_);
      if (dice_.OneIn(4)) {
        defaults += ", " + parameter + " = " + piece;
      } else {
        parameters += ", " + parameter;
        arguments += ", " + piece;
      }
      return parameter;
    };
    const std::string body = ReplacePieces(text, replace);
    const auto list = [](const std::string& items) {
      return items.empty() ? "" : '(' + items.substr(2) + ')';
    };
    if (parent.starts_with('T')) ++nestedCount;
    templates_ += '[' + name + list(parameters + defaults) + "] template" + body;
    return '[' + parent + StateName(state) + "] is " + name + list(arguments) + '\n';
  }

  /// Passes each name, text and number through `replace`, but not headers, templates, parameters or
  /// a time in `ms`.
  template <class TReplace>
  static std::string ReplacePieces(const std::string& text, TReplace replace) {
    using stance::detail::Token;
    std::string replaced;
    std::istringstream lines{text};
    for (std::string line; std::getline(lines, line); replaced += '\n') {
      const std::vector<Token> tokens = stance::detail::Lexer::Split(line);
      bool isInBrackets = false;
      for (const Token* token = tokens.data(); token->kind != Token::Kind::End; ++token) {
        const std::string piece{token->written};
        isInBrackets = piece == "[" || (isInBrackets && piece != "]");
        const bool isName =
            std::isupper(piece[0]) != 0 && piece[0] != 'T' && piece[0] != 'P' && piece != "Number";
        const bool isNumber = token->kind == Token::Kind::Number && token[1].written != "ms";
        const bool mayChange =
            !isInBrackets && (isName || isNumber || token->kind == Token::Kind::Text);
        replaced += (token->isJoined ? "" : " ") + (mayChange ? replace(piece) : piece);
      }
    }
    return replaced;
  }

  const RandomGraph& graph_;
  Dice& dice_;
  std::string settings_, templates_;
  std::map<int, std::string> sections_;
  int count_ = 0;
};

}  // namespace

TEST_CASE("A random graph with templates does what it does with the copies written out") {
  const Misuses misuse;
  int nested = 0;
  for (std::uint64_t seed = 0; seed < 80; ++seed) {
    Dice dice{seed};
    RandomGraph copied{dice};
    if (dice.OneIn(2)) copied.UseRegions(dice, dice.OneIn(4));
    copied.UseEveryConstruct(dice);
    copied.UseExpressions(dice);
    copied.UseDiceAndSend(dice);
    RandomGraph plain = copied;
    Templater templater{copied, dice};
    std::tie(copied.editedText, plain.editedText) = templater.Texts();
    nested += templater.nestedCount;
    CAPTURE(seed, copied.editedText, plain.editedText);

    const auto withCopies = BuildPlain<SizedActor>(copied);
    const auto writtenOut = BuildPlain<SizedActor>(plain);
    SizedActor first{Mind{{seed}}}, second = first;
    withCopies.Start(first);
    writtenOut.Start(second);
    for (int tick = 0; tick < 60; ++tick) {
      const std::string event = EventName(dice.Roll(kEvents));
      const float dt = InSeconds(RollTickLength(dice));
      if (tick % 3 == 0) withCopies.Send(first, event);
      if (tick % 3 == 0) writtenOut.Send(second, event);
      withCopies.Update(first, dt);
      writtenOut.Update(second, dt);
      REQUIRE(first.mind.trace == second.mind.trace);
      REQUIRE(withCopies.ActiveNames(first) == writtenOut.ActiveNames(second));
    }
    REQUIRE(withCopies.Variable(first, "V1") == writtenOut.Variable(second, "V1"));
  }
  CHECK(nested > 20);
}
