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
            "trigger Sees\nvalue Health\naction Play(text)\nallow unbound states\n")
        self.assertLessEqual({"Sees", "Health", "after", "once"}, self.labels("Se"))
        self.assertLessEqual({"B", "A.B", "Resume", "push"}, self.labels("Sees > "))
        self.assertEqual(self.labels("Sees do P"), {"Play"})
        self.assertEqual(self.labels("after 1s.."), {"Rest", "Health", "dt", "min", "max", "abs"})
        self.assertIn("cooldown", self.labels("[C] "))
        self.assertEqual(self.labels("# Se"), set())
        self.open('[A]\non enter Play("a")')
        self.assertIn("action Play(text)", self.use("hover", 1, 10)["contents"]["value"])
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
        for _ in range(60):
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
