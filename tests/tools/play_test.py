"""Plays graph files as the play pane does: play_test.py STANCE"""

import json
import pathlib
import random
import re
import subprocess
import unittest

from editor import STANCE, Editor

DATA = pathlib.Path(__file__).parent / "../data"
PROJECT = DATA / "../.."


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
            seen = []
            for _ in range(25):
                self.act_at_random(dice, opened["conditions"], opened["view"]["live"]["values"])
                seen.append(self.do("tick", count=dice.choice([1, 5, 70]))["view"])
            for view in dice.sample(seen, 8) + [seen[-1]]:
                again = self.do("seek", tick=view["tick"])["view"]
                for key in ["live", "variables", "active", "change", "time"]:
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
        self.assertIn(":wait 1 frame\nexpect C\n", self.run_script(text)[0])
        self.assertEqual(self.state("seek", tick=20), "C")
        self.assertEqual(self.do("look")["view"]["lastTick"], 20)

    def test_a_saved_test_fails_if_any_number_changes_what_the_run_prints(self):
        examples = [*PROJECT.glob("tools/playground/examples/*.fsm"),
                    *(PROJECT / "examples" / name
                      for name in ["arena/boss.fsm", "arena/enemy.fsm", "player/player.fsm"])]
        for example in examples:
            dice = random.Random(3)
            text = re.sub("#.*", "", example.read_text())
            opened = self.load(text)
            for _ in range(12):
                self.act_at_random(dice, opened["conditions"], opened["view"]["live"]["values"])
                self.do("tick", count=dice.choice([1, 30, 130]))
            script = self.run_script(text)[0]
            # With `show` after each tick, the output has all that a designer could see.
            shown = re.sub(r"wait (\d+) frames?(.*)\n",
                           lambda wait: f"wait 1 frame{wait[2]}\nshow\n" * int(wait[1]),
                           re.sub(r"expect .*\n", "", script))

            def run(text, script):
                (self.folder / "a.fsm").write_text(text)
                return subprocess.run([STANCE, "run", self.folder / "a.fsm"], input=script,
                                      encoding="utf-8", capture_output=True)

            def story(text):
                printed = run(text, shown).stdout
                unseen = r", by line .*|(; \S+ cools down)? for \d+ms|.*(refused|warning:).*\n"
                return re.sub(unseen, "", printed[printed.find("tick 1:"):])

            before, caught = story(text), 0
            for number in re.finditer(r"(?<![\w.])\d+", text):
                changed = f"{text[:number.start()]}{int(number[0]) * 2 + 1}{text[number.end():]}"
                if run(changed, script).returncode == 1:
                    caught += 1
                else:
                    self.assertEqual(story(changed), before, f"{example.name}: {changed}")
            self.assertGreater(caught, 1, example.name)

    def test_a_kind_is_guessed_from_whole_words_and_never_breaks_a_file(self):
        text = ("[A]\nFirePressed for 500ms -> B\nWhiteFlag or Abandoned or CanHit -> B\n"
                "Hit or anim_done or NPCKilled -> B\nOld for 1s -> B\nKept -> B\n[B]\n")
        opened = self.load(text, kinds={"Old": "event", "Kept": "press"})
        self.assertEqual({it["name"]: it["kind"] for it in opened["conditions"]}, {
            "FirePressed": "trigger", "WhiteFlag": "trigger", "Abandoned": "trigger",
            "CanHit": "trigger", "Hit": "event", "anim_done": "event", "NPCKilled": "event",
            "Old": "trigger", "Kept": "press"})

    def test_a_kind_is_declared_with_the_least_edit(self):
        rules = "[A]\nGo or Up -> B\n[B]\n"
        for top, kind, wanted in [
                ("", "event", "event Go\n\n"),
                ("# Mine.\n\n# The first.\n", "press", "# Mine.\n\npress Go\n\n# The first.\n"),
                ("rate 60  # Hz\n", "state event", "rate 60  # Hz\nstate event Go\n"),
                ("event Up  # Two.\n", "event", "event Up, Go  # Two.\n"),
                ("event Up, Go\n", "press", "event Up\npress Go\n"),
                ("press Up\nevent Go, X\n", "press", "press Up, Go\nevent X\n"),
                ("state event go  # Why.\n", "event", "event go  # Why.\n"),
                ("event Go  # Why.\n", "trigger", "# Why.\n"),
                ("event Go\n\n", "trigger", "")]:
            self.load(top + rules)
            changes = self.do("declare", uri=self.uri("a.fsm"), name="Go", kind=kind)["changes"]
            text = top + rules
            for edit in changes[self.uri("a.fsm")]:
                start, end = (sum(map(len, text.splitlines(True)[:at["line"]])) + at["character"]
                              for at in [edit["range"]["start"], edit["range"]["end"]])
                text = text[:start] + edit["newText"] + text[end:]
            self.assertEqual(text, wanted + rules)

    def test_a_huge_file_is_cut_short_or_refused(self):
        self.load("[A]\n" + "".join(f"Health < -{i} -> B\n" for i in range(999)) + "-> B\n[B]\n")
        live = self.do("tick", count=1)["view"]["live"]
        self.assertEqual(live["rules"][-1]["outcome"], "fired")
        self.assertIn("799 more rules are not listed", live["notes"])
        refused = self.load("[A]\n" + "".join(f"T{i} -> A\n" for i in range(501)))
        self.assertIn("room for 500", refused["error"])

    def test_a_damaged_trace_is_refused(self):
        for name in ["frozen_2.trace", "frozen_2_1.trace"]:
            whole = (DATA / name).read_text(encoding="utf-8")
            dice = random.Random(2)
            refused = 0
            for _ in range(200):
                trace = json.loads(whole)
                part = dice.choice([trace, trace, *trace["entries"], *trace.get("activity", []),
                                    *trace.get("variables", [])])
                part[dice.choice(list(part))] = dice.choice(
                    [None, -1, 1e30, 7, "", "x.y", [], [1], [[1]], {}])
                refused += "error" in self.write_trace(json.dumps(trace), False)
                self.do("seek", tick=dice.randrange(16))
            self.assertTrue(100 < refused < 200, name)

    def write_trace(self, text, is_again=True):
        (self.folder / "a.trace").write_text(text)
        return self.do("trace", uri=self.uri("a.trace"), isAgain=is_again)

    def test_a_trace_is_followed_as_the_game_writes_it(self):
        def trace(first, last):
            entries = [{"ms": 1000 * i, "changed": True, "from": "AB"[1 - i % 2],
                        "to": "AB"[i % 2], "active": ["AB"[i % 2]], "rule": "", "text": f"No. {i}"}
                       for i in range(first + 1, last + 1)]
            return json.dumps({
                "format": "stance trace", "version": 2, "startMs": 1000 * first, "activityMs": 0,
                "endMs": 1000 * last + 500, "graph": "[A]\n[B]\n", "active": ["AB"[first % 2]],
                "entries": entries, "activity": [], "variables": []})

        def times(reply):
            self.assertNotIn("error", reply)
            return reply["view"]["time"], reply["view"]["lastTime"]

        self.assertIn("cut short", self.write_trace("")["error"])
        self.assertEqual(times(self.write_trace(trace(10, 12))), (10, 12.5))
        self.assertEqual(times(self.write_trace(trace(10, 14))), (14.5, 14.5))
        for length in range(0, len(trace(10, 15)), 7):
            self.assertEqual(times(self.write_trace(trace(10, 15)[:length])), (14.5, 14.5))
        self.assertEqual(times(self.do("seek", time=13.25)), (13.25, 14.5))
        self.assertEqual(times(self.write_trace(trace(12, 16))), (13.25, 16.5))
        self.assertEqual(self.state(), "B")
        # The log drops the reader's place, and then the game is started again.
        self.assertEqual(times(self.write_trace(trace(15, 20))), (13.25, 16.5))
        self.assertEqual(times(self.write_trace(trace(0, 2))), (13.25, 16.5))
        self.assertEqual(times(self.do("seek", time=17)), (2.5, 2.5))
        self.assertEqual(times(self.write_trace(trace(0, 3))), (3.5, 3.5))


unittest.main()
