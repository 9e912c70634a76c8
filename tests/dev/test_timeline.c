// Looking at a room's past, going back to it, and the limits on how much is kept.
#include "dev/timeline.h"
#include "files/disk.h"
#include "scene/still.h"
#include "step/runtime.h"
#include "support/play.h"

TD_TRAIT(Dice, "dice", TD_U32(total, 0), TD_U32(sides, 6));
TD_TRAIT(Secret, "secret", TD_SERVER_ONLY, TD_U32(code, 7));
TD_TRAIT(Sheen, "sheen", TD_LOCAL, TD_I64(step, 0));

static void throwDice(const td_step *step) {
    TD_UPDATE_EACH(step->world, it, TD_WITH(Dice, dice)) {
        dice->total += td_random_below(step->world, dice->sides);
    }
    if (step->number == 150) {
        td_destroy(step->world, td_find_place(step->world, "doomed"));
        td_world_warn(step->world, "it is gone");
    }
}

static void polish(const td_step *step) {
    TD_SET(step->world, TD_ROOT, Sheen, .step = step->number);
}

extern const td_plugin dice_plugin;
TD_PLUGIN(dice_plugin, b, .name = "dice", .description = "Throws dice.") {
    TD_LIST_TRAIT(b, Dice);
    TD_LIST_TRAIT(b, Secret);
    TD_LIST_TRAIT(b, Sheen);
    TD_SYSTEM(b, TD_RULES, throwDice);
    TD_SYSTEM(b, TD_RULES, polish, .side = TD_CLIENT);
}

static void table(td_scene *s) {
    TD_ENTITY(s, .key = "floor", .collider = TD_COLLIDER(.size = {50, 1, 50})) {
    }
    TD_ENTITY(s, .key = "doomed") {
    }
    TD_ENTITY(s, .key = "die", .position = {0, 30, 0},
              .collider = TD_COLLIDER(.kind = TD_DYNAMIC, .restitution = 0.8f)) {
        TD_USE(s, Dice, .sides = 6);
        TD_USE(s, Secret, .code = 8);
    }
}

static void game(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, dice_plugin);
    TD_SCENE(b, table);
}

enum { STEPS = 300 };

static struct {
    play p;
    tdi_timeline timeline;
    tape recording, warnings;
    td_entity die;
    uint64_t hashes[STEPS + 1];
} the;

static void run(int count) {
    for (int i = 0; i < count; i++) {
        tdi_timeline_note_step(&the.timeline);
        run_steps(the.p.world, 1);
    }
}

static void set_sides(uint32_t sides) {
    assert_true(tdi_timeline_edit(&the.timeline, the.die, TD_PROPS(Dice, .sides = sides), NULL));
}

// A player joins before step 100, and the die is edited before step 200.
static int start(void **state __attribute__((unused))) {
    the.p = play_start(game, TD_WORLD_DEF(.scene = "table", .role = TD_ROLE_ROOM,
                                          .recording = tape_sink(&the.recording),
                                          .warnings = tape_sink(&the.warnings)));
    the.die = td_find_place(the.p.world, "die");
    tdi_timeline_open(&the.timeline, the.p.world);
    the.hashes[0] = td_world_hash(the.p.world);
    for (int step = 1; step <= STEPS; step++) {
        if (step == 100) {
            td_submit_join(the.p.world, 1, NULL, 0);
        } else if (step == 200) {
            set_sides(20);
        }
        run(1);
        the.hashes[step] = td_world_hash(the.p.world);
    }
    return 0;
}

static int stop(void **state __attribute__((unused))) {
    tdi_timeline_close(&the.timeline);
    play_stop(the.p);
    tape_free(&the.recording);
    tape_free(&the.warnings);
    memset(&the, 0, sizeof the);
    return 0;
}

static td_world *world_at(int64_t step) {
    tdi_writer image = {.allocator = &tdi_heap};
    assert_true(tdi_timeline_image(&the.timeline, step, &image, NULL));
    td_world *mirror = tdi_world_mirror(the.p.game, tdi_written(&image), NULL);
    tdi_writer_free(&image);
    assert_non_null(mirror);
    return mirror;
}

static void expect_step(int64_t step) {
    td_world *then = world_at(step);
    assert_int_equal(td_world_hash(then), the.hashes[step]);
    td_world_destroy(then);
}

static void expect_recording_to_replay(void) {
    td_replay *replay = td_replay_open(the.p.game, tape_bytes(&the.recording), NULL);
    assert_int_equal(td_replay_about(replay)->last_step, td_world_step_number(the.p.world));
    assert_int_equal(td_replay_seek(replay, td_replay_about(replay)->last_step, NULL), TD_REPLAY_PLAYED);
    assert_int_equal(td_world_hash(td_replay_world(replay)), td_world_hash(the.p.world));
    td_replay_close(replay);
}

TEST(any_past_step_is_as_it_was_and_looking_leaves_no_trace) {
    td_submit_join(the.p.world, 2, NULL, 0);
    static const int64_t steps[] = {299, 0, 120, 119, 1, 240, 200, 199, 100, 151};
    for (size_t i = 0; i < TDI_COUNT(steps); i++) {
        expect_step(steps[i]);
    }
    assert_int_equal(td_world_hash(the.p.world), the.hashes[STEPS]);
    assert_int_equal(the.warnings.size, strlen("it is gone"));
    run(30);
    assert_false(td_is_none(td_seat(the.p.world, 2)));
    expect_recording_to_replay();
}

TEST(an_edit_shows_at_once_and_wins_over_what_is_submitted_later) {
    set_sides(12);
    td_world *now = world_at(STEPS);
    assert_int_equal(TD_GET(now, the.die, Dice).sides, 12);
    td_world_destroy(now);
    assert_int_equal(td_world_hash(the.p.world), the.hashes[STEPS]);
    td_submit_edit(the.p.world, the.die, TD_PROPS(Dice, .sides = 4));
    assert_true(tdi_timeline_remove(&the.timeline, the.die, TD_TRAIT_OF(Secret), NULL));
    run(1);
    assert_int_equal(TD_GET(the.p.world, the.die, Dice).sides, 12);
    assert_false(TD_HAS(the.p.world, the.die, Secret));
    expect_recording_to_replay();
}

TEST(a_rewound_room_takes_another_way_that_its_timeline_and_recording_follow) {
    set_sides(3);
    assert_true(tdi_timeline_rewind(&the.timeline, 130, NULL));
    assert_int_equal(td_world_hash(the.p.world), the.hashes[130]);
    run(1);
    assert_int_equal(td_world_hash(the.p.world), the.hashes[131]);
    set_sides(100);
    for (int step = 132; step <= 260; step++) {
        run(1);
        assert_int_not_equal(td_world_hash(the.p.world), the.hashes[step]);
        the.hashes[step] = td_world_hash(the.p.world);
    }
    expect_step(125);
    expect_step(230);
    expect_step(250);
    expect_recording_to_replay();
}

TEST(the_oldest_steps_are_forgotten_past_either_limit) {
    assert_int_equal(tdi_timeline_first(&the.timeline), 0);
    the.timeline.most_steps = 240;
    run(61);
    assert_int_equal(tdi_timeline_first(&the.timeline), 120);
    expect_step(120);
    size_t weight = the.timeline.chapters.items[0].snapshot_bytes;
    assert_true(weight > 1000);
    the.timeline.most_bytes = weight * 3 / 2;
    run(120);
    assert_int_equal(tdi_timeline_first(&the.timeline), 480);
}

TEST(a_reload_takes_the_waiting_edits_along_and_a_failed_one_loses_nothing) {
    set_sides(12);
    td_error error;
    assert_null(tdi_timeline_migrate(&the.timeline, TD_WORLD_DEF(.game = the.p.game, .scene = "no"), &error));
    assert_contains(error.message, "no scene");
    assert_int_equal(td_world_hash(the.p.world), the.hashes[STEPS]);
    td_world *next = tdi_timeline_migrate(&the.timeline, TD_WORLD_DEF(.game = the.p.game), &error);
    assert_int_equal(TD_GET(next, the.die, Dice).sides, 12);
    td_world_destroy(next);
}

static td_world *show(tdi_still *still, int64_t step) {
    tdi_writer message = {.allocator = &tdi_heap};
    tdi_put_still_head(&message, (td_bytes){0});
    assert_true(tdi_timeline_image(&the.timeline, step, &message, NULL));
    td_error error = {0};
    if (!tdi_still_show(still, tdi_written(&message), &error)) {
        fail_msg("%s", error.message);
    }
    tdi_writer_free(&message);
    return still->world;
}

TEST(a_page_is_set_to_one_step_after_another) {
    tdi_still still = {.game = the.p.game, .player = 1, .content.allocator = &tdi_heap};
    static const int64_t steps[] = {STEPS, 40, 160, 149};
    for (size_t i = 0; i < TDI_COUNT(steps); i++) {
        td_world *page = show(&still, steps[i]), *room = world_at(steps[i]);
        assert_int_equal(TD_GET(page, the.die, Dice).total, TD_GET(room, the.die, Dice).total);
        assert_near(TD_GET(page, the.die, td_transform).position,
                    TD_GET(room, the.die, td_transform).position);
        assert_int_equal(td_is_none(td_find_place(page, "doomed")), steps[i] >= 150);
        assert_int_equal(td_is_none(td_seat(page, 1)), steps[i] < 100);
        assert_int_equal(TD_GET(page, TD_ROOT, Sheen).step, steps[i]);
        assert_false(TD_HAS(page, the.die, Secret));
        td_world_destroy(room);
    }
    assert_false(tdi_still_show(&still, (td_bytes){(const uint8_t *)"\0damaged", 8}, NULL));
    tdi_still_free(&still);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(any_past_step_is_as_it_was_and_looking_leaves_no_trace),
        CASE(an_edit_shows_at_once_and_wins_over_what_is_submitted_later),
        CASE(a_rewound_room_takes_another_way_that_its_timeline_and_recording_follow),
        CASE(the_oldest_steps_are_forgotten_past_either_limit),
        CASE(a_reload_takes_the_waiting_edits_along_and_a_failed_one_loses_nothing),
        CASE(a_page_is_set_to_one_step_after_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
