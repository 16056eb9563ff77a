"""Plays graph files as the play pane does: play_test.py STANCE"""

import json
import pathlib
import random
import subprocess
import unittest

from editor import STANCE, Editor

DATA = pathlib.Path(__file__).parent / "../data"


class Pane(Editor):
    def do(self, verb, **more):
        return self.ask("stance/play", do=verb, **more)["result"]

    def load(self, text, verb="open", **setup):
        self.open(text)
        return self.do(verb, uri=self.uri("a.fsm"), setup=setup)

    def state(self, verb="look", **more):
        return self.do(verb, **more)["view"]["rows"][0]["state"]

    def run_script(self, text):
        (self.folder / "a.fsm").write_text(text)
        script = self.do("script")["text"]
        ran = subprocess.run([STANCE, "run", self.folder / "a.fsm"], input=script + "show\n",
                             encoding="utf-8", capture_output=True)
        self.assertEqual(ran.returncode, 0, script + ran.stdout)
        self.assertNotIn("<input>", ran.stdout)
        return script, ran.stdout.splitlines()[-1]

    def act_at_random(self, dice, conditions, values):
        for condition in dice.sample(conditions, min(2, len(conditions))):
            name, kind = condition["name"], condition["kind"]
            data = {field: dice.randrange(50) for field in condition["fields"]}
            verb = {"trigger": "switch", "press": "buffer"}.get(kind, "send")
            self.assertNotIn("error", self.do(verb, name=name, on=dice.random() < 0.4, data=data))
        for value in dice.sample(values, min(1, len(values))):
            number = dice.choice([0.25, 3, 40, 100000, -1e-7])
            self.assertNotIn("error", self.do("set", name=value["name"], value=number))
        if dice.random() < 0.1:
            self.do("rate", value=dice.choice([24, 144]))

    def test_any_tick_is_found_again_and_the_script_ends_as_the_run_did(self):
        dice = random.Random(1)
        games = sorted(DATA.glob("cases/games/*.fsm"))
        self.assertTrue(games)
        for game in games:
            text = game.read_text()
            names = [condition["name"] for condition in self.load(text)["conditions"]]
            kinds = {name: dice.choice(["trigger", "event", "press"]) for name in names}
            opened = self.load(text, kinds=kinds, seed=dice.randrange(100))
            if "error" in opened:
                opened = self.load(text)
            seen = []
            for _ in range(25):
                self.act_at_random(dice, opened["conditions"], opened["view"]["live"]["values"])
                seen.append(self.do("tick", count=dice.choice([1, 5, 70]))["view"])
            for view in dice.sample(seen, 8) + [seen[-1]]:
                again = self.do("seek", tick=view["tick"])["view"]
                for key in ["live", "active", "change", "time"]:
                    self.assertEqual(again[key], view[key], game.name)
            states = [opened["chart"]["states"][state]["name"] for state in seen[-1]["active"]]
            self.assertIn(f"tick {seen[-1]['tick']}: is in {' and '.join(states)} for",
                          self.run_script(text)[1], game.name)

    def test_a_half_typed_name_loses_nothing(self):
        self.load("[Idle]\n-> Chase\n[Chase]\n")
        self.assertEqual(self.state("tick", count=5), "Chase")
        self.assertEqual(self.load("[Idle]\n[Chas]\n", "edit")["view"]["rows"][0]["state"], "Idle")
        self.load("[Idle]\n[Chase]\n", "edit")
        self.assertEqual(self.state(), "Chase")

    def test_a_run_that_is_wound_back_plays_on_under_the_latest_text(self):
        self.load("rate 60\n[A]\nafter 10 frames -> B\nOld -> B\n[B]\n")
        self.do("switch", name="Old", on=True)
        self.do("tick", count=20)
        self.do("seek", tick=0)
        text = "rate 60\n[A]\nwait -> A do expect\nafter 3 frames -> C\n[B]\n[C]\n"
        self.assertEqual(self.load(text, "edit")["view"]["lastTick"], 20)
        self.assertEqual(self.state("seek", tick=20), "B")
        self.do("seek", tick=0)
        self.assertEqual(self.state("tick", count=3), "C")
        self.assertIn(":wait 3 frames\nexpect C\n", self.run_script(text)[0])

    def test_a_huge_file_is_cut_short_or_refused(self):
        self.load("[A]\n" + "".join(f"Health < -{i} -> B\n" for i in range(999)) + "-> B\n[B]\n")
        live = self.do("tick", count=1)["view"]["live"]
        self.assertEqual(live["rules"][-1]["outcome"], "fired")
        self.assertIn("799 more rules are not listed", live["notes"])
        refused = self.load("[A]\n" + "".join(f"T{i} -> A\n" for i in range(501)))
        self.assertIn("room for 500", refused["error"])

    def test_a_damaged_trace_is_refused(self):
        whole = json.loads((DATA / "frozen_2.trace").read_text(encoding="utf-8"))
        dice = random.Random(2)
        refused = 0
        for _ in range(200):
            trace = json.loads(json.dumps(whole))
            part = dice.choice([trace, *trace["entries"]])
            part[dice.choice(list(part))] = dice.choice([None, -1, 1e30, 7, "", "x.y", [], [1], {}])
            (self.folder / "a.trace").write_text(json.dumps(trace))
            refused += "error" in self.do("trace", uri=self.uri("a.trace"))
            self.do("seek", tick=dice.randrange(12))
        self.assertTrue(100 < refused < 200)


unittest.main()
