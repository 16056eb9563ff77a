"""The language server: lsp_test.py STANCE"""

import os
import pathlib
import random
import tempfile
import unittest

from editor import Editor

BASE = """Rest = 1s
[Fight]
[Fight.Idle]
after Rest > Slam
[Fight.Slam] cooldown 2s
Done > Fight.Idle
"""

MOVES = """Rest = 100ms
Spare = 1s
[Strike(Startup, Active, Damage, Then = Idle)] template
[Strike.Windup]
after Startup -> Active
[Strike.Active]
on enter Damage(Damage)
after Active + Rest -> Then
Parried -> Strike
[Twice(Pace)] template
[Twice.First] is Strike(Pace, 1s, 5, Then = Second)
[Twice.Second] is Strike(Pace, 1s, 9)
"""
KNIGHT = """include "moves.fsm"
event Hit
Quick = 50ms
[Idle]
Light -> Jab
Hit -> Jab.Windup
Heavy -> Combo
[Jab] is Strike(Quick, 1s, Damage = 10, Then = Crouch)
[Jab.Windup]
Hit -> Idle
...
[Crouch]
[Combo] is Twice(Quick)
"""
ARCHER = 'include "moves.fsm"\n[Idle]\nX -> Shot\n[Shot] is Strike(1s, 1s, 3)\n'


def at(line, character):
    return {"line": line, "character": character}


def span(line, start, end):
    return {"start": at(line, start), "end": at(line, end)}


class Server(Editor):
    def use(self, feature, line=0, character=0, name="a.fsm", **more):
        answer = self.ask("textDocument/" + feature, textDocument={"uri": self.uri(name)},
                          position=at(line, character), **more)
        return answer["result"] if "result" in answer else answer["error"]["message"]

    def problems(self, name="a.fsm"):
        self.ask("$/nothing")
        return self.diagnostics[self.uri(name)]

    def labels(self, line):
        self.open("Rest = 1s\n[A]\n[A.B]\n" + line)
        return {item["label"] for item in self.use("completion", 3, len(line))}

    def test_an_error_counts_utf16_and_has_a_fix(self):
        self.open('[Idle]\r\nSays("😀") > Idel')
        [problem] = self.problems()
        self.assertEqual(problem["range"], span(1, 13, 17))
        [fix] = self.use("codeAction", range=span(1, 14, 14))
        self.assertEqual(fix["edit"]["changes"],
                         {self.uri("a.fsm"): [{"range": span(1, 13, 17), "newText": "Idle"}]})
        self.tell("textDocument/didChange", textDocument={"uri": self.uri("a.fsm")},
                  contentChanges=[{"range": span(1, 13, 17), "text": "Idle"}])
        self.assertEqual(self.problems(), [])

    def test_a_lint_has_its_name_and_goes_when_the_file_is_closed(self):
        self.open("[A]\n!Sees & after 2s > B\n[B]")
        self.assertEqual(self.problems()[0]["code"], "after-is-not-for")
        self.tell("textDocument/didClose", textDocument={"uri": self.uri("a.fsm")})
        self.assertEqual(self.problems(), [])

    def test_a_variant_sees_its_unsaved_base(self):
        (self.folder / "base.fsm").write_text(BASE)
        self.open('extends "base.fsm"\n[Fight]\nHit > Slam')
        self.assertEqual(self.problems(), [])
        self.open(BASE + "X > Nowhere", "base.fsm")
        [problem] = self.problems()
        self.assertEqual(problem["range"], span(0, 8, 18))
        self.assertEqual(problem["relatedInformation"][0]["location"],
                         {"uri": self.uri("base.fsm"), "range": span(6, 4, 11)})

    def test_completion_follows_the_line_and_the_list_of_names(self):
        (self.folder / "game.names").write_text(
            "trigger Sees\nvalue Health\neffect Play(text)\nallow unbound states\n")
        self.assertLessEqual({"Sees", "Health", "after", "once"}, self.labels("Se"))
        self.assertLessEqual({"B", "A.B", "Resume", "push"}, self.labels("Sees > "))
        self.assertEqual(self.labels("Sees do P"), {"Play", "send"})
        self.assertEqual(self.labels("after 1s.."),
                         {"Rest", "Health", "dt", "min", "max", "abs", "floor", "mod"})
        self.assertIn("cooldown", self.labels("[C] "))
        self.assertEqual(self.labels("# Se"), set())
        self.open('[A]\non enter Play("a")')
        self.assertIn("effect Play(text)", self.use("hover", 1, 10)["contents"]["value"])
        self.assertEqual(self.use("definition", 1, 10)["range"], span(2, 0, 0))

    def test_variables_fields_and_regions(self):
        (self.folder / "game.names").write_text(
            "trigger Fire\nevent Hit with 4 bytes\nfield Hit.Damage\nallow unbound states\n")
        self.assertIn("Hit.Damage", self.labels("Hit & 2 * "))
        self.assertLessEqual({"parallel", "history"}, self.labels("[C] "))
        self.open("var Ammo = 8\nCan = Fire & Ammo > 0\n[A] parallel\n[A.Gun.Ready]\n"
                  "Can or Hit -> Gun.Ready do Ammo -= Hit.Damage\n")
        self.assertEqual(self.problems(), [])
        self.assertEqual(self.use("definition", 4, 28)["range"], span(0, 4, 8))
        self.assertEqual(self.use("definition", 4, 1)["range"], span(1, 0, 3))
        self.assertEqual(self.use("definition", 4, 15)["range"], span(3, 3, 6))
        self.assertEqual(self.use("definition", 4, 20)["range"], span(3, 7, 12))
        self.assertIn("field Hit.Damage", self.use("hover", 4, 41)["contents"]["value"])
        uses = self.use("references", 0, 5, context={"includeDeclaration": True})
        self.assertEqual(sorted(use["range"]["start"]["line"] for use in uses), [0, 1, 4])

    def test_definitions_hovers_and_the_outline(self):
        self.open(BASE)
        self.assertEqual(self.use("definition", 3, 14)["range"], span(4, 7, 11))
        self.assertEqual(self.use("definition", 5, 8)["range"], span(1, 1, 6))
        self.assertIn("Rest = 1s", self.use("hover", 3, 7)["contents"]["value"])
        uses = self.use("references", 1, 2, context={"includeDeclaration": False})
        self.assertEqual(len(uses), 3)
        rest, fight = self.use("documentSymbol")
        self.assertEqual([child["name"] for child in fight["children"]], ["Idle", "Slam"])
        self.assertIn("cooldown 2s", self.ask(
            "stance/diagram", textDocument={"uri": self.uri("a.fsm")})["result"]["dot"])

    def test_a_rename_reaches_a_variant_that_is_not_open(self):
        (self.folder / "more").mkdir()
        (self.folder / "more/b.fsm").write_text('extends "../a.fsm"\nRest = 2s\n[Fight]\nX > Slam')
        (self.folder / "unrelated.fsm").write_text("[Slam]")
        self.open(BASE)
        changes = self.use("rename", 3, 14, newName="Smash")["changes"]
        self.assertEqual({uri: len(edits) for uri, edits in changes.items()},
                         {self.uri("a.fsm"): 2, self.uri("more/b.fsm"): 1})
        self.assertEqual(len(self.use("rename", 0, 1, newName="Pause")["changes"]), 2)
        self.assertIn("is taken", self.use("rename", 3, 14, newName="idle"))
        self.assertIn("one word", self.use("rename", 3, 14, newName="a b"))
        self.assertIn("the game's name", self.use("prepareRename", 5, 1))

    def test_a_rename_reaches_other_folders_and_follows_links(self):
        other = tempfile.TemporaryDirectory()
        self.addCleanup(other.cleanup)
        second, linked = (pathlib.Path(other.name).resolve() / name for name in ["second", "far"])
        # The editor sees `linked` as self.folder/link, so its base is one folder up.
        for folder, back in (second, os.path.relpath(self.folder, second)), (linked, ".."):
            folder.mkdir()
            (folder / "b.fsm").write_text(f'extends "{back}/a.fsm"\nRest = 2s', encoding="utf-8")
        (self.folder / "link").symlink_to(linked)
        (linked / "loop").symlink_to(self.folder)
        self.tell("workspace/didChangeWorkspaceFolders",
                  event={"added": [{"uri": second.as_uri()}], "removed": []})
        self.open(BASE)
        self.assertEqual(set(self.use("rename", 0, 1, newName="Pause")["changes"]),
                         {self.uri("a.fsm"), self.uri("link/b.fsm"), (second / "b.fsm").as_uri()})

    def open_fighters(self):
        self.texts = {"moves.fsm": MOVES, "a.fsm": KNIGHT, "archer.fsm": ARCHER}
        for name, text in self.texts.items():
            (self.folder / name).write_text(text)
            self.open(text, name)

    def use_at(self, feature, name, words, **more):
        """At the '|' in those words of that file."""
        before = self.texts[name].split(words.replace("|", ""))[0] + words.split("|")[0]
        return self.use(feature, before.count("\n"), len(before.split("\n")[-1]), name, **more)

    def test_a_rename_goes_through_templates_parameters_and_includes(self):
        for name, words, old, counts, kept in [
                ("a.fsm", "is St|rike", "Strike", (6, 1, 1), None),
                ("a.fsm", "[Jab.Wi|ndup]", "Windup", (1, 2, 0), None),
                ("moves.fsm", "after Sta|rtup", "Startup", (2, 0, 0), None),
                ("moves.fsm", "after Ac|tive", "Active", (2, 0, 0), "-> Active"),
                ("moves.fsm", "-> Ac|tive", "Active", (2, 0, 0), "after Active"),
                ("a.fsm", "Dam|age = 10", "Damage", (2, 1, 0), "Damage(Renamed)"),
                ("a.fsm", "Th|en =", "Then", (3, 1, 0), None),
                ("moves.fsm", "Strike(Pa|ce", "Pace", (3, 0, 0), None),
                ("moves.fsm", "= Se|cond", "Second", (2, 0, 0), None),
                ("a.fsm", "[Cr|ouch]", "Crouch", (0, 2, 0), None),
                ("a.fsm", "[J|ab] is", "Jab", (0, 4, 0), None),
                ("a.fsm", "Qu|ick =", "Quick", (0, 3, 0), None),
                ("moves.fsm", "Re|st =", "Rest", (2, 0, 0), None),
                ("a.fsm", "[Id|le]", "Idle", (1, 2, 1), None)]:
            self.open_fighters()
            answer = self.use_at("rename", name, words, newName="Renamed")
            self.assertIsInstance(answer, dict, words)
            changes = answer["changes"]
            for (file, text), count in zip(self.texts.items(), counts):
                lines = text.split("\n")
                edits = changes.get(self.uri(file), [])
                self.assertEqual(len(edits), count, (words, file))
                for edit in sorted(edits, key=lambda edit: -edit["range"]["start"]["character"]):
                    start, end = edit["range"]["start"], edit["range"]["end"]["character"]
                    line = lines[start["line"]]
                    self.assertEqual(line[start["character"]:end], old, words)
                    lines[start["line"]] = line[:start["character"]] + "Renamed" + line[end:]
                self.open("\n".join(lines), file)
                if kept and file == "moves.fsm":
                    self.assertIn(kept, "\n".join(lines))
            self.assertEqual([self.problems(file) for file in self.texts], [[], [], []], words)

    def test_a_rename_that_a_parameter_would_capture_is_refused(self):
        self.open_fighters()
        for name, words, new in [("moves.fsm", "after Sta|rtup", "Rest"),
                                 ("moves.fsm", "after Sta|rtup", "Then"),
                                 ("moves.fsm", "Re|st =", "Startup"),
                                 ("a.fsm", "[Cr|ouch]", "Strike")]:
            self.assertIn("is taken", self.use_at("rename", name, words, newName=new))

    def test_definitions_lead_into_an_included_file(self):
        self.open_fighters()
        for name, words, file, place in [
                ("a.fsm", "is St|rike", "moves.fsm", span(2, 1, 7)),
                ("a.fsm", "-> Jab.Wi|ndup", "moves.fsm", span(3, 8, 14)),
                ("a.fsm", "Dam|age = 10", "moves.fsm", span(2, 25, 31)),
                ("a.fsm", "= Cro|uch", "a.fsm", span(11, 1, 7)),
                ("a.fsm", "H|it -> Idle", "a.fsm", span(1, 6, 9)),
                ("moves.fsm", "-> Th|en", "moves.fsm", span(2, 33, 37)),
                ("moves.fsm", "+ Re|st", "moves.fsm", span(0, 0, 4))]:
            self.assertEqual(self.use_at("definition", name, words),
                             {"uri": self.uri(file), "range": place}, words)
        hover = self.use_at("hover", "a.fsm", "is St|rike")
        self.assertIn("[Strike(Startup,", hover["contents"]["value"])
        symbols = self.use("documentSymbol", name="moves.fsm")
        self.assertEqual([symbol["name"] for symbol in symbols],
                         ["Rest", "Spare", "Strike", "Twice"])

    def test_completion_knows_templates_parameters_and_includes(self):
        for name, line, wanted in [
                ("a.fsm", "[Kick] ", {"is", "template"}),
                ("a.fsm", "[Kick] is ", {"Strike", "Twice"}),
                ("a.fsm", "[Kick] is Strike(1s, ", {"Damage =", "Quick", "Spare", "Crouch"}),
                ("a.fsm", "X -> ", {"Jab.Active", "Combo.First", "best"}),
                ("a.fsm", "X do send ", {"Hit"}), ("a.fsm", "Hit & ", {"chance", "before"}),
                ("a.fsm", "X do Hop(", {"random", "floor"}),
                ("moves.fsm", "after ", {"Pace", "Rest"}),
                ("moves.fsm", "X -> ", {"Pace", "First"})]:
            self.open_fighters()
            self.open(self.texts[name] + line, name)
            items = self.use("completion", self.texts[name].count("\n"), len(line), name)
            self.assertLessEqual(wanted, {item["label"] for item in items}, line)

    def test_a_fault_in_an_included_template_is_shown_at_its_copy(self):
        self.open_fighters()
        self.open(MOVES.replace("Parried -> Strike", "Parried -> Reel"), "moves.fsm")
        self.assertEqual(self.problems("moves.fsm"), [])
        [problem] = self.problems()
        self.assertEqual(problem["range"], span(7, 9, 15))
        self.assertEqual(problem["relatedInformation"][0]["location"],
                         {"uri": self.uri("moves.fsm"), "range": span(8, 11, 15)})
        self.open("Rest = \n" + MOVES, "moves.fsm")
        self.assertEqual(self.problems()[0]["range"], span(0, 8, 19))

    def test_a_uri_with_one_slash_is_a_file_and_one_from_git_is_not(self):
        (self.folder / "base.fsm").write_text(BASE)
        short = self.uri("b.fsm").replace("file:///", "file:/")
        old = self.uri("b.fsm").replace("file://", "git:") + "?%7B%7D"
        for uri in short, old:
            self.tell("textDocument/didOpen",
                      textDocument={"uri": uri, "text": 'extends "base.fsm"\nRest = 2s'})
        changes = self.use("rename", 0, 1, "base.fsm", newName="Pause")["changes"]
        self.assertEqual(set(changes), {self.uri("base.fsm"), short})
        self.assertEqual(self.diagnostics, {short: [], old: []})

    def test_it_registers_watchers_and_heeds_only(self):
        self.tell("initialized")
        [registration] = self.reply()["params"]["registrations"]
        self.assertEqual(registration["method"], "workspace/didChangeWatchedFiles")
        self.open("[Idle]\nX > Idel")
        for kind, count in ("quickfix", 1), ("source", 0):
            fixes = self.use("codeAction", range=span(1, 5, 5), context={"only": [kind]})
            self.assertEqual(len(fixes), count)

    def test_a_plain_client_gets_only_what_it_knows(self):
        self.tell("initialized")
        self.assertIs(self.offered["capabilities"]["renameProvider"], True)
        self.open(BASE)
        self.assertEqual(self.use("hover", 3, 7)["contents"],
                         {"kind": "plaintext", "value": "Rest = 1s"})
        self.assertEqual(self.use("documentSymbol")[2]["containerName"], "Fight")

    def test_malformed_messages_do_not_end_it(self):
        for body, code in [(b"{", -32700), (b"[" * 100000, -32700), (b"\xff", -32700),
                           (b"[]", -32600), (b'{"id":1,"method":5}', -32600),
                           (b'{"id":1,"method":"textDocument/hover","params":7}', -32602)]:
            self.write(body, before=b"Content-Length: -5\r\n\r\nnonsense")
            self.assertEqual(self.reply()["error"]["code"], code)
        self.tell("textDocument/didOpen", textDocument=[])
        self.open("[A]")
        self.tell("textDocument/didChange", textDocument={"uri": self.uri("a.fsm")},
                  contentChanges=[7, {"text": "x", "range": span(9, 5, 1)}, {"range": 1}])
        self.assertIsNone(self.use("hover", 2**40, 2**40))
        self.assertIn("position", self.use("hover", -1, "x"))

    def test_every_feature_survives_a_half_typed_file(self):
        (self.folder / "base.fsm").write_text(BASE)
        whole = (pathlib.Path(__file__).parent / "../data/frozen_1_1.fsm").read_text()
        dice = random.Random(1)
        for attempt in range(120):
            if attempt == 60:
                whole = KNIGHT.split("\n", 1)[1] + MOVES.split("\n", 2)[2]
            cut = dice.randrange(len(whole))
            junk = dice.choice(["", "\u2028", "😀", '"', "[", "...", ".", "\n[]", "\0", "\ufeff"])
            text = dice.choice(["", 'extends "base.fsm"\n']) + whole[:cut] + junk
            self.open(text + whole[cut + dice.randrange(200):])
            line, character = text.count("\n"), len(text.split("\n")[-1])
            for feature in ["completion", "hover", "definition", "references", "rename",
                            "documentSymbol", "codeAction"]:
                self.use(feature, line, character, newName="N", range=span(line, 0, 9))
        self.open("[A]")
        self.assertEqual(self.problems(), [])


unittest.main()
