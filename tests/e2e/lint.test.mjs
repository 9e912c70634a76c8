import assert from "node:assert/strict";
import { test } from "node:test";
import { folderOf, refusal, STREET, tandem } from "./program.mjs";

// Each line that must be found ends with a comment that says as what. No other line may be.
const FILES = {
  "tandem.json": { name: "dirty" },
  "src/shared.h": `
#include <math.h>
#include <stdlib.h>
#include <time.h>
#define NOW() time(NULL)
static inline float wobble(float x) { return cosf(x); } // FINDS maths cosf
static inline float shimmer(float x) { return sinf(x); }
static int seen; // FINDS global seen
inline double grow(double x) { return exp(x); } // FINDS maths exp
int roll(void);
float shade(void);
float both(void);
extern int score;`,
  "src/deep/helpers é.c": `
#include "../shared.h"
#include <tgmath.h>
int score; // FINDS global score
_Thread_local int depth; // FINDS global depth
static int frames;
int roll(void) { return rand() + seen++; } // FINDS random rand
float shade(void) { return frames++ + rand() + shimmer(1) + (float)clock(); }
float both(void) { return tan(0.5f) + depth++; } // FINDS maths tanf
long unreached(void) { return getenv("X") != NULL; } // FINDS outside getenv
static float floor_of(float x) { return floorf(x); }
float log2f_like(float x) { return floor_of(x); }`,
  "src/game.c": `
#include "shared.h"
#include <stdio.h>
#include <tandem/tandem.h>
TD_TRAIT(Door, "door", TD_F32(open, 0));
TD_TRAIT(Chime, "chime", TD_F32(pitch, 0));
static const float STEPS[] = {1, 2};
static const char *const NAMES[] = {"rand()", "time(0) @rand"};
static td_vec3 corners[] = {{1, 0, 0}, {0, 0, 1}};
static float (*const CURVES[])(float) = {sqrtf, asinf}; // FINDS maths asinf
static int taken[4]; // FINDS global taken
static void fill(int *into) { *into = 1; }
static uint32_t die(td_world *w) { return td_random_below(w, 6); }
static int by_value(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static void openDoors(const td_step *step) {
    static int calls; // FINDS global calls
    /* rand(); time(NULL); sinf(1); */
    td_world *w = step->world;
    td_vec3 corner = corners[step->number % 2];
    float exact = sqrtf(corner.x) + fabsf(STEPS[calls++ % 2]) + fmodf(3, step->dt) + fminf(1, 2) + td_sin(1);
    fprintf(stderr, "%s %d", NAMES[step->number % 2], isnan(exact));
    fill(&taken[1]);
    exact += NOW(); // FINDS clock time
    exact += wobble(1) + roll() + score++ + both() + CURVES[calls % 2](1) + seen++ + grow(1);
    double (*power)(double, double) = pow; // FINDS maths pow
    exact += power(2, 3) + __builtin_sinf(exact); // FINDS maths sinf
    exact += exact * 0.1L; // FINDS maths long double
    qsort(taken, 4, sizeof *taken, by_value); // FINDS order qsort
    td_v3(td_random_between(w, 0, 1), 0, 2.0f * die(w)); // FINDS order td_random_between
    exact += die(w) && die(w) ? die(w) : td_random_below(w, die(w));
    exact += die(w);
}

static void draw_door(td_view *v) {
    static float phase;
    TD_DRAW(v, td_shape, .glow = shade() + both() + sinf(phase++));
}

static void ringChimes(const td_step *step) {
    srand((unsigned)time(NULL));
    td_restart_scene(step->referee); // FINDS trust step->referee
}

static void on_ring(const td_step *step, td_entity entity) { rand(); }

static void hall(td_scene *s) {
    TD_ENTITY(s, .position = {atanf(1), 0, 0}) { // FINDS maths atanf
        TD_ON(s, Chime, "ring", on_ring);
        TD_ON(s, Door, "opened", on_ring); // FINDS callback Door
    }
}

TD_PLUGIN(doors_plugin, b, .name = "doors") {
    TD_BEHAVIOUR(b, Door, .trust = TD_BOTH, .view = draw_door, .callbacks = {"opened"}); // FINDS callback Door
    TD_BEHAVIOUR(b, Chime, .callbacks = {"ring"});
    TD_SYSTEM(b, TD_RULES, openDoors);
    TD_SYSTEM(b, TD_RULES, ringChimes, .side = TD_CLIENT);
}

TD_GAME(b) {
    TD_USE_PLUGIN(b, doors_plugin);
    TD_SCENE(b, hall);
}`,
};

const dirty = folderOf(FILES);

test("lint finds each fault on its line, through macros, headers, pointers and other files, and nothing else", () => {
  const wanted = Object.entries(FILES).flatMap(([file, text]) =>
    String(text)
      .split("\n")
      .flatMap((line, index) => line.match(/(?<=FINDS ).*/)?.map((what) => `${file}:${index + 1} ${what}`) ?? []),
  );
  const { findings } = JSON.parse(tandem(["lint", "--game", dirty, "--json"], { status: 1 }).stdout);
  assert.deepEqual(findings.map((f) => `${f.file}:${f.line} ${f.rule} ${f.subject}`).sort(), wanted.sort());
  assert.ok(findings.every((finding) => finding.instead.length > 0));
  const rand = findings.find((finding) => finding.subject === "rand");
  assert.equal(rand.in, "openDoors > roll");
  assert.match(rand.instead, /td_random_below/);
  assert.deepEqual(findings.find((finding) => finding.subject === "score").use, { file: "src/game.c", line: 25 });
});

test("a callback on one of the engine's Server behaviours is a finding, printed as a compiler would", () => {
  const game = folderOf({
    "tandem.json": { name: "greedy" },
    "src/game.c": `#include <tandem/plugins/behaviours.h>
#include <tandem/tandem.h>
static void credit(const td_step *step, td_entity coin) {}
void coin(td_scene *s) { TD_ON(s, td_pickup, "taken", credit); TD_ON(s, td_trigger, "enter", credit); }
TD_GAME(b) { TD_USE_PLUGIN(b, td_physics_plugin); TD_USE_PLUGIN(b, td_characters_plugin); TD_USE_PLUGIN(b, td_behaviours_plugin); }`,
  });
  const { stdout } = tandem(["lint"], { cwd: game, status: 1 });
  assert.match(stdout, /^src\/game\.c:4: td_pickup is a Server behaviour.* \[callback\]\n {4}instead: .*\n1 finding in 1 file\n$/);
});

test("code that does not compile is an error, not a clean result", () => {
  const game = folderOf({ "tandem.json": { name: "broken" }, "src/a.c": "int a(void) { return }", "src/b.c": "" });
  assert.match(refusal(["lint", "--game", game]), /src\/a\.c:1:.*does not compile/s);
});

test("the street is clean", () => {
  assert.deepEqual(JSON.parse(tandem(["lint", "--game", STREET, "--json"]).stdout).findings, []);
});
