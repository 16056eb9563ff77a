import assert from "node:assert/strict";
import { test } from "node:test";

import { nativePath, nativeUri } from "../src/paths";

test("Windows gets its drives and shares back", () => {
  assert.equal(nativePath("/c:/game/boss.fsm", true), "c:/game/boss.fsm");
  assert.equal(nativePath("/studio/art/boss.fsm", true), "//studio/art/boss.fsm");
  assert.equal(nativePath("//studio/art/", true), "//studio/art/");
  assert.equal(nativeUri("file:///c%3A/game/boss.fsm", true), "file:///c%3A/game/boss.fsm");
  assert.equal(nativeUri("file:///studio/art/boss.fsm", true), "file://studio/art/boss.fsm");
  assert.equal(nativeUri("untitled:1", true), "untitled:1");
});

test("Other systems' paths are left alone", () => {
  assert.equal(nativePath("/c:/boss.fsm", false), "/c:/boss.fsm");
  assert.equal(nativeUri("file:///game/boss.fsm", false), "file:///game/boss.fsm");
});
