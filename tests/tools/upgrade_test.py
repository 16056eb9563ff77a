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
        return done.returncode, done.stdout.decode()

    def test_an_upgraded_file_does_what_it_did(self):
        self.assertEqual(self.stance("run", "old.fsm", script=SCRIPT.encode())[0], 1)
        code, printed = self.stance("upgrade", "old.fsm")
        self.assertEqual(code, 0)
        self.assertEqual([line.split(":")[1] for line in printed.splitlines()], ["3", "7", "13"])
        for form in SAVED_AS:
            self.assertEqual(self.stance("run", "old.fsm", script=save(SCRIPT, *form))[0], 0, form)

    def test_all_else_stays_as_it_was_saved(self):
        for form in SAVED_AS:
            self.file.write_bytes(save(OLD, *form))
            self.stance("upgrade", "old.fsm", "./old.fsm")
            self.assertEqual(self.file.read_bytes(), save(NEW, *form), form)
        self.assertEqual(self.stance("upgrade", "old.fsm"), (0, "old.fsm: needs no change\n"))

    def test_a_list_of_names_tells_a_trigger_from_an_event(self):
        self.file.write_text("[A]\nHot do Sweat\nHot > A\n")
        (self.folder / "names").write_text("state A\ntrigger Hot\naction Sweat\n")
        self.assertIn("needs no change", self.stance("upgrade", "old.fsm", "--names", "names")[1])

    def test_a_base_is_changed_only_if_it_is_named(self):
        self.file.write_text("[A]\nHit do Block\n")
        (self.folder / "new.fsm").write_text('extends "old.fsm"\n[A]\n...\nHit > A\n')
        code, printed = self.stance("upgrade", "new.fsm")
        self.assertEqual((code, self.file.read_text()), (1, "[A]\nHit do Block\n"))
        self.assertIn("old.fsm:2: error", printed)
        self.assertEqual(self.stance("upgrade", "old.fsm", "new.fsm")[0], 0)
        self.assertEqual(self.file.read_text(), "[A]\nHit -> Stay do Block\n")

    def test_one_file_that_cannot_be_upgraded_leaves_all_as_they_were(self):
        for text, cause in [("[A]\nX > Gone\n", "no section named 'Gone'"),
                            ("[Stay]\nHit do Block\nHit > Stay\n", "rename the state 'Stay'")]:
            (self.folder / "bad.fsm").write_text(text)
            code, printed = self.stance("upgrade", "old.fsm", "bad.fsm")
            self.assertEqual((code, self.file.read_text()), (1, OLD))
            self.assertIn(cause, printed)


unittest.main()
