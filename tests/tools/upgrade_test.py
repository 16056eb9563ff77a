"""Tests `stance upgrade`, and how `stance run` reads a script. The argument is the command."""

import pathlib
import subprocess
import sys
import tempfile
import unittest

STANCE = sys.argv.pop()
DATA = pathlib.Path(__file__).parent.parent / "data" / "upgrade"
OLD = (DATA / "release_1.fsm").read_text()
SCRIPT = (DATA / "release_1.script").read_text()
NEW = (OLD.replace("2s > Enraged", "2s & every tick > Enraged")
       .replace("Hit do Block", "Hit -> Stay do Block")
       .replace("300ms do", "300ms & every tick do"))
SAVED_AS = [("utf-8", "", "\n"), ("utf-8", "\ufeff", "\r\n"), ("utf-8", "", "\r"),
            ("utf-16-le", "\ufeff", "\r\n"), ("utf-16-be", "\ufeff", "\n")]
NAMES = "state A\nevent Hurt\n"
NEW_IN_2 = [
    "var N = 1\n[A]", "N = 1 + 2\n[A]", "N = (2)\n[A]", "N = Health\n[A]\nN < 1 -> A",
    "Ready = X & Y\n[A]\nReady -> A", "Ready = !X\n[A]\nReady -> A",
    "[A] final", "[A] history\n[A.B]", "[A] parallel\n[A.B]\n[A.C]", "[A] cooldown Wait * 2",
    "[A]\n[A.B]\n[A.B.C]\n[A.B.C.D]\n[A.B.C.D.E]", "[A]\nonce on enter Run",
    "[A]\nX or Y -> A", "[A]\n(X & Y) -> A", "[A]\nonce (X) -> A", "[A]\nX & !(Y) -> A",
    "[A]\nevery 1s do Run", "[A]\nafter 1s & every tick do Run", "[A]\nHit -> Stay",
    "[A]\nHit do Run(Hit.Damage)", "[A]\nHit & Hit.Critical -> A", "[A]\non stay Move(dt)",
    "[A]\nmin(Health, 2) < 1 -> A", "[A]\nafter 1s + 1s -> A", "[A]\nX do Run(-Health)",
    "[A]\nX -> A: 1 + 1 | A: 1", "rate 60\n[A]\nafter Stun frames -> A",
    "[A]\nX do Run(70ms)", "Late = 1s\n[A]\nTimer > Late -> A", "[A] cooldown 30000s",
    "Most = 5\n[A]\nHealth > Most do Run", "[A]\nafter 30000s -> A", "[A]\n!Hurt for 1s -> A",
    "[A]\nX -> C.D\n[B]\n[B.C]\n[B.C.D]", "[A]\nX -> C\n[A.C]\n[B]\n[B.C]",
]
LOOKS_NEW = [
    "N = -1\nM = N\n[A]\nHealth < M -> A\nHealth > 5 do Run(-2, +3)",
    "[A]\nevery -> Stay\nmin(1, 2) -> final\nonce(3) -> A\n[Stay]\n[final]",
    'rate 60\nN = 3\n[A]\nafter N frames..5 frames -> B.C do Say("1 + (2)")\n[B]\n[B.C]',
]


def save(text, encoding, mark, line_end):
    return (mark + "# 💀 é\n" + text).replace("\n", line_end).encode(encoding)


class Upgrade(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        self.file = self.folder / "old.fsm"
        self.file.write_text(OLD)

    def stance(self, *arguments, script=b""):
        done = subprocess.run([STANCE, *arguments], input=script, cwd=self.folder,
                              capture_output=True, check=False)
        return done.returncode, done.stdout.decode().replace("\r\n", "\n")

    def test_an_upgraded_file_does_what_it_did(self):
        self.assertEqual(self.stance("run", "old.fsm", script=SCRIPT.encode())[0], 1)
        code, printed = self.stance("upgrade", "old.fsm", "--write")
        self.assertEqual(code, 0)
        self.assertEqual([line.split(":")[1] for line in printed.splitlines()], ["3", "7", "13"])
        for form in SAVED_AS:
            self.assertEqual(self.stance("run", "old.fsm", script=save(SCRIPT, *form))[0], 0, form)

    def test_all_else_stays_as_it_was_saved(self):
        for form in SAVED_AS:
            self.file.write_bytes(save(OLD, *form))
            self.stance("upgrade", "old.fsm", "./old.fsm", "--write")
            self.assertEqual(self.file.read_bytes(), save(NEW, *form), form)

    def test_it_only_lists_the_changes_unless_it_is_told_to_write(self):
        code, printed = self.stance("upgrade", "old.fsm")
        self.assertEqual((code, self.file.read_text()), (0, OLD))
        self.assertIn("old.fsm:7: Hit -> Stay do Block", printed)

    def test_a_file_that_uses_anything_new_is_refused(self):
        (self.folder / "names").write_text(NAMES)
        for text in NEW_IN_2 + [NEW]:
            (self.folder / "new.fsm").write_text(text)
            names = ["--names", "names"] if "Hurt for" in text else []
            code, printed = self.stance("upgrade", "old.fsm", "new.fsm", "--write", *names)
            self.assertRegex(printed, r"new.fsm:\d+: error: this uses .*new in 2.0", text)
            self.assertEqual((code, self.file.read_text()), (1, OLD))
            self.assertEqual((self.folder / "new.fsm").read_text(), text)

    def test_a_file_that_uses_a_word_of_2_1_is_refused(self):
        (self.folder / "moves.fsm").write_text("Rest = 1s")
        for text in ['include "moves.fsm"\n[A]', "event Hit\n[A]", "[T] template\n[A] is T",
                     "[A.B]",
                     "[A]\nbefore 1s -> A", "[A]\nafter 1min -> A", "[A]\nHit & chance 5% -> A",
                     "[A]\n-> best A: 1", "[A]\nHit do send Hit"]:
            self.file.write_text(text)
            code, printed = self.stance("upgrade", "old.fsm", "--write")
            self.assertRegex(printed, r"old.fsm:\d+: error: this uses .*new in 2.1", text)
            self.assertEqual((code, self.file.read_text()), (1, text))

    def test_what_only_looks_new_is_not(self):
        for text in LOOKS_NEW:
            self.file.write_text(text)
            self.assertEqual(self.stance("upgrade", "old.fsm"), (0, "old.fsm: needs no change\n"))

    def test_a_variant_of_a_newer_base_is_refused(self):
        (self.folder / "base.fsm").write_text("[Dead] final\n")
        self.file.write_text('extends "base.fsm"\n' + OLD)
        self.assertIn("base.fsm:1: error: this uses 'final'", self.stance("upgrade", "old.fsm")[1])

    def test_if_one_file_cannot_be_written_none_is(self):
        locked = self.folder / "locked.fsm"
        locked.write_text(OLD)
        locked.chmod(0o444)
        (self.folder / "old.fsm.upgrading").write_text("mine")
        before = {file: file.read_bytes() for file in self.folder.iterdir()}
        code, printed = self.stance("upgrade", "old.fsm", "locked.fsm", "--write")
        self.assertEqual(code, 1)
        self.assertIn("locked.fsm: error: the file can't be written", printed)
        self.assertEqual({file: file.read_bytes() for file in self.folder.iterdir()}, before)

    def test_a_list_of_names_tells_a_trigger_from_an_event(self):
        self.file.write_text("[A]\nHot do Sweat\nHot > A\n")
        (self.folder / "names").write_text("state A\ntrigger Hot\naction Sweat\n")
        self.assertIn("needs no change", self.stance("upgrade", "old.fsm", "--names", "names")[1])

    def test_a_base_is_changed_only_if_it_is_named(self):
        self.file.write_text("[A]\nHit do Block\n")
        (self.folder / "new.fsm").write_text('extends "old.fsm"\n[A]\n...\nHit > A\n')
        code, printed = self.stance("upgrade", "new.fsm", "--write")
        self.assertEqual((code, self.file.read_text()), (1, "[A]\nHit do Block\n"))
        self.assertIn("old.fsm:2: error", printed)
        self.assertEqual(self.stance("upgrade", "old.fsm", "new.fsm", "--write")[0], 0)
        self.assertEqual(self.file.read_text(), "[A]\nHit -> Stay do Block\n")

    def test_one_file_that_cannot_be_upgraded_leaves_all_as_they_were(self):
        for text, cause in [("[A]\nX > Gone\n", "no section named 'Gone'"),
                            ("[Stay]\nHit do Block\nHit > Stay\n", "rename the state 'Stay'")]:
            (self.folder / "bad.fsm").write_text(text)
            code, printed = self.stance("upgrade", "old.fsm", "bad.fsm", "--write")
            self.assertEqual((code, self.file.read_text()), (1, OLD))
            self.assertIn(cause, printed)


unittest.main()
