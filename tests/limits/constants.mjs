// Rows whose behaviour another test has. Each figure is compared with the constant that it states.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { figureOf } from "./page.mjs";

function textUnder(...folders) {
  const files = folders.flatMap((folder) => readdirSync(join(import.meta.dirname, "../..", folder), { recursive: true, withFileTypes: true }));
  const isSource = ({ name }) => /\.(c|h|ts|mjs)$/.test(name) && name !== "constants.mjs";
  return files.filter(isSource).map((file) => readFileSync(join(file.parentPath, file.name), "utf8")).join("\n");
}

const SOURCE = textUnder("include", "src", "plugins", "page/src");
const TESTS = textUnder("tests", "page/tests");
const STEPS = 60;

/** A constant that is a number, or one shifted left. */
function valueOf(name) {
  const found = [...SOURCE.matchAll(new RegExp(`(?:#define ${name}|\\b${name} =) [(a-z_)]*(\\d+)(?: << (\\d+))?`, "g"))];
  assert.equal(found.length, 1, `${name} must be defined once`);
  return found[0][1] * 2 ** (found[0][2] ?? 0);
}

// The row, its constant, a part of the name of its test, and how many of the constant's units make one of the row's.
for (const [what, constant, tested, scale = 1] of [
  ["parts made for one entity", "TD_MAX_PARTS", "the_limit_counts_only_the_parts_that_are_left"],
  ["a body from the origin, along each axis", "TD_MAX_DISTANCE", "huge_values_are_held_to_the_limits"],
  ["a body's speed or spin, along each axis", "TD_MAX_SPEED", "huge_values_are_held_to_the_limits"],
  ["places in a chaser's search", "TDI_MAX_SPOTS", "a_chaser_that_cannot_get_there_waits_at_the_brink"],
  ["messages queued for a client that does not read", "TDI_MAX_SOCKET_QUEUE", "little is queued for a client that stops reading"],
  ["events waiting for the slowest client", "TDI_MAX_EVENT_BACKLOG", "a_client_that_falls_too_far_behind"],
  ["steps that a rollback covers", "TDI_REMEMBERED_STEPS", "a_line_that_is_longer_than_a_rollback"],
  ["time without an answer from the room", "TDI_PATIENCE", "a_player_whose_line_is_cut_holds_still", STEPS],
  ["moves that come at once after a silence", "TDI_MOST_CREDIT", "time_cannot_be_banked_without_bound", STEPS],
  ["the room's memory of fixed and kinematic colliders", "TDI_LONG_MEMORY", "nor_is_one_who_is_unlucky", STEPS],
  ["the room's memory of dynamic bodies and walkers", "TDI_SHORT_MEMORY", "nor_is_one_who_is_unlucky", STEPS],
  ["late moves for which a walker is believed anywhere on its lift's route", "TDI_MOST_BLIND_MOVES", "a_rider_stays_on_a_fast_lift"],
  ["a request or download that stalls", "SECONDS_TO_STALL", "a request that stalls"],
  ["a connection that answers no ping", "SECONDS_TO_HANG_UP", "it_hangs_up_on_a_socket_that_answers_no_ping"],
  ["lines of the log in a second", "MAX_LINES_A_SECOND", "lines_past_a_thousand_a_second_are_dropped"],
  ["the wait for PostgreSQL to connect or answer", "TDI_PQ_SECONDS_TO_WAIT", "a write that was given up for lost"],
  ["an answer from the Agones sidecar", "MAX_ANSWER_MIB", "rooms play while the sidecar is away, hangs or fails", 2 ** -20],
  ["a link that a native client is given", "MAX_LINK", "a_bad_definition_is_refused_at_once_and_says_why"],
  ["fields in one call", "TDI_MAX_MOD_FIELDS", "one_bad_value_refuses_the_whole_write"],
  ["data in one call", "MOST_BYTES_PER_CALL", "a_mod_that_misbehaves_is_stopped"],
  ["lines that a mod logs at once", "LINES_AT_ONCE", "a_mods_log_is_plain_lines_and_not_too_many"],
  ["point lights that shine", "MAX_LIGHTS", "the nearest lights shine"],
  ["steps made up after a stall", "MAX_CATCH_UP", "a stall of minutes is made up only in part"],
  ["the recording of a game that is played alone", "MAX_RECORDING_BYTES", "a full recording keeps its beginning"],
  ["a recording to play or watch", "MAX_WATCHED_BYTES", "refuses a huge recording"],
  ["the devtools' timeline in time", "TDI_TIMELINE_STEPS", "the_oldest_steps_are_forgotten_past_either_limit", STEPS],
  ["the devtools' timeline in memory", "TDI_TIMELINE_BYTES", "the_oldest_steps_are_forgotten_past_either_limit"],
]) {
  test(`${what}: ${constant}`, () => {
    assert.equal(valueOf(constant), figureOf(what) * scale);
    assert.ok(TESTS.includes(tested), `no test has '${tested}'`);
  });
}
