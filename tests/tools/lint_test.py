"""The lints go by a file's shape: lint_test.py STANCE"""

import pathlib
import re
import subprocess
import sys
import tempfile
import unittest

STANCE = sys.argv.pop(1)
DATA = pathlib.Path(__file__).parent.parent / "data"
KEPT = {"AnyState", "Default", "Back", "Resume", "Stay"}


def lints(text):
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder) / "a.fsm"
        path.write_text(text, encoding="utf-8")
        said = subprocess.run([STANCE, "check", str(path)], capture_output=True, check=True,
                              encoding="utf-8").stdout
    return re.findall(r":(\d+):\d+: warning: .*\[([a-z-]+)\]", said)


def with_no_english(text):
    names = {}
    return re.sub(r"\b[A-Z]\w+", lambda found: found[0] if found[0] in KEPT
                  else names.setdefault(found[0], f"Nimi{len(names)}"), text)


class Lints(unittest.TestCase):
    def check(self, lint, text, *cures):
        """The file has that lint alone, in any language, and each cure ends it."""
        for version in (text, with_no_english(text)):
            self.assertEqual([name for _, name in lints(version)], [lint], version)
        for old, new in cures:
            self.assertIn(old, text)
            self.assertEqual(lints(text.replace(old, new)), [], new)

    def test_no_lint_goes_by_spelling(self):
        for name in ("traps.fsm", "look_alikes.fsm"):
            text = (DATA / "lint" / name).read_text(encoding="utf-8")
            self.assertEqual(lints(text), lints(with_no_english(text)))

    def test_a_held_back_rule_lets_its_event_fall_through(self):
        self.check("falls-through", """event Hit
[AnyState]
Hit & Brave -> Fight
Hit -> Flee
[Idle]
[Fight]
Won -> Idle
[Flee]
Safe -> Idle
""", ("-> Fight", "-> reset Fight"), ("Hit -> Flee", "Hit & !in Fight -> Flee"),
                   ("Won -> Idle", "Won -> Idle\nHit -> Stay"), ("event Hit", "event Won"))

    def test_a_death_below_a_rule_that_goes_on_holding(self):
        self.check("not-final", """[AnyState]
Wading -> Swim
Health <= 0 -> Bones
[Walk]
[Swim]
!Wading -> Walk
[Bones]
""", ("[Bones]", "[Bones] final"), ("[AnyState]", "[AnyState]\nRevived -> Walk"))

    def test_a_death_that_a_later_event_undoes(self):
        self.check("not-final", """event Sunk, Rammed
[AnyState]
Sunk -> Wreck
Rammed -> Listing
[Sailing]
[Listing]
after 5s -> Sailing
[Wreck]
""", ("[Wreck]", "[Wreck] final"), ("event Sunk, ", "event "))

    def test_a_death_that_waits_to_start_again(self):
        self.check("not-final", """press DashPressed
[AnyState]
Spikes -> Dead
DashPressed -> Dash
[Ground]
[Dash]
after 150ms -> Ground
[Dead]
after 1s -> Ground
""", ("[Dead]", "[Dead] final"), ("after 1s", "after 300ms"))

    def test_states_that_only_any_state_picks_are_no_deaths(self):
        weather = "[AnyState]\nRains -> Wet\nSnows -> White\n[Dry]\n[Wet]\n[White]"
        self.assertEqual(lints(weather), [])

    def test_a_state_to_which_nothing_leads(self):
        self.check("unreachable", """[Idle]
Sees -> Chase
[Chase]
!Sees -> Idle
[Search]
Found -> Inspect
[Inspect]
after 1s -> Idle
""", ("!Sees -> Idle", "!Sees -> Search"), ("!Sees -> Idle", "!Sees -> Default"),
                   ("[Search]", "[Search] # nowarn"))

    def test_a_once_rule_comes_before_an_inner_one(self):
        self.check("outer-rule-first", """event Hit
[AnyState]
once Hit -> Hurt
[Block]
Hit -> Parry
[Parry]
after 1s -> Block
[Hurt]
after 500ms -> Block
""", ("once Hit", "Hit"), ("once Hit", "once Hit & !in Block"))

    def test_a_lint_in_a_template_is_given_once(self):
        self.check("repeating-wait", """event Jab
[Swing(Damage)] template
after 300ms & Armed do Hitbox(Damage)
[Light] is Swing(1)
[Heavy] is Swing(2)
""", ("after", "once after"))


unittest.main()
