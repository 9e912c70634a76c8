import assert from "node:assert/strict";
import { test } from "node:test";
import { MAX_CATCH_UP, STEP_MS, StepClock } from "../src/clock.ts";

test("ten seconds hold 600 steps at any rate of asking", () => {
  for (const rate of [4, 30, 60, 144]) {
    const clock = new StepClock(0);
    let steps = 0;
    for (let tick = 1; tick <= 10 * rate; tick++) steps += clock.takeDueSteps((tick * 1000) / rate + 1);
    assert.equal(steps, 600, `at ${rate} a second`);
  }
});

test("a stall of minutes is made up only in part, and then forgotten", () => {
  const clock = new StepClock(0);
  assert.equal(clock.takeDueSteps(300_001), MAX_CATCH_UP);
  assert.equal(clock.takeDueSteps(300_001 + STEP_MS), 1);
});

test("stretched time holds more steps", () => {
  assert.equal(new StepClock(0).takeDueSteps(20.1 * STEP_MS, (steps) => 1.1 * steps), 22);
});

test("the blend is the part of a step that is left over", () => {
  const clock = new StepClock(0);
  assert.equal(clock.takeDueSteps(2.25 * STEP_MS), 2);
  assert.ok(Math.abs(clock.blend - 0.25) < 1e-9);
});
