// One save, opened by builds that declare its trait in different ways.
#include "support/play.h"

#include "base/hash.h"
#include "saves/keeper.h"
#include "schema/json.h"
#include "schema/record.h"

#include <tandem/testing.h>

// clang-format off
TD_ENUM_TYPE(Rank, TD_CHOICE(NOVICE, "novice"), TD_CHOICE(KNIGHT, "knight"));
TD_RECORD(Stack, TD_STRING(item, ""), TD_U8(amount, 1), TD_STRING(charm, ""));
TD_TRAIT(First, "hero", TD_SAVED, TD_U16(gold, 0), TD_F32(luck, 0), TD_ENUM(Rank, rank, NOVICE), TD_STRING(title, ""),
         TD_LIST(Stack, stacks, 3), TD_REF(friend));
TD_TRAIT(Pet, "pet", TD_SAVED, TD_STRING(name, ""));

TD_ENUM_TYPE(MoreRanks, TD_CHOICE(DUKE, "duke"), TD_CHOICE(SQUIRE, "novice"), TD_CHOICE(SIR, "knight"));
TD_RECORD(PlainStack, TD_U32(amount, 1), TD_STRING(item, ""));
TD_TRAIT(Wider, "hero", TD_SAVED, TD_LIST(PlainStack, stacks, 8), TD_ENUM(MoreRanks, rank, DUKE), TD_I64(gold, 0),
         TD_F64(luck, 0), TD_U32(level, 7));

TD_RECORD(CountedStack, TD_STRING(item, ""), TD_U8(count, 1));
TD_TRAIT(Renamed, "champion", TD_SAVED, TD_U32(coins, 0), TD_LIST(CountedStack, stacks, 3), TD_BOOL(isTitled, false));
TD_RECORD(OldTitle, TD_STRING(title, ""));
TD_RECORD(NewTitle, TD_BOOL(isTitled, false));
TD_RECORD(OldLuck, TD_F32(luck, 0));
TD_TRAIT(Coined, "hero", TD_SAVED, TD_U32(coins, 0));

TD_ENUM_TYPE(FewerRanks, TD_CHOICE(COMMONER, "novice"));
TD_TRAIT(Narrow, "hero", TD_SAVED, TD_U8(gold, 0));
TD_TRAIT(Whole, "hero", TD_SAVED, TD_I32(luck, 0));
TD_TRAIT(Numbered, "hero", TD_SAVED, TD_U32(title, 0));
TD_TRAIT(Short, "hero", TD_SAVED, TD_LIST(Stack, stacks, 1));
TD_TRAIT(Unranked, "hero", TD_SAVED, TD_ENUM(FewerRanks, rank, COMMONER));
TD_TRAIT(Unsaved, "unsaved", TD_U32(coins, 0));
TD_TRAIT(Nameless, NULL, TD_SAVED, TD_U32(coins, 0));
// clang-format on

#define AS_FIRST_SAVED                                                                                \
    "{\"gold\":300,\"luck\":0.5,\"rank\":\"knight\",\"title\":\"Ser\",\"stacks\":[{\"item\":\"axe\"," \
    "\"amount\":1,"                                                                                   \
    "\"charm\":\"fire\"},{\"item\":\"pie\",\"amount\":9,\"charm\":\"\"}],\"friend\":null}"

static const td_allocator heap = {0};
static td_saves *saves;
static const td_trait *listed;

static void list_one(td_builder *b) {
    td_list_trait(b, listed);
}

static void list_first(td_builder *b) {
    TD_LIST_TRAIT(b, First);
    TD_LIST_TRAIT(b, Pet);
}

static void list_coined(td_builder *b) {
    TD_MIGRATION(b, Coined, 2, .rename = "gold", .to = "coins");
}

static void note_title(const void *before, void *after) {
    ((NewTitle *)after)->isTitled = *((const OldTitle *)before)->title;
}

static void list_renamed(td_builder *b) {
    TD_MIGRATION(b, Renamed, 2, .rename = "gold", .to = "coins");
    TD_MIGRATION(b, Renamed, 3, .was_named = "hero");
    TD_MIGRATION(b, Renamed, 3, .rename = "stacks.amount", .to = "count");
    TD_MIGRATION(b, Renamed, 4, .before = TD_TRAIT_OF(OldTitle), .after = TD_TRAIT_OF(NewTitle),
                 .convert = note_title);
    TD_MIGRATION(b, Renamed, 4, .before = TD_TRAIT_OF(OldLuck));
}

static td_error json_of(td_world *world, const td_trait *trait) {
    TDI_RECORD(record, trait);
    tdi_writer json = {.allocator = &heap};
    td_error seen;
    td_get(world, td_seat(world, 1), trait, record);
    tdi_json_record(&json, trait, record);
    td_fail(&seen, TD_OK, "%s", tdi_written_text(&json));
    tdi_writer_free(&json);
    return seen;
}

// Plays a step as player 1, and then writes `change` to their seat. Returns the trait as it was loaded, or
// why they were refused.
static const char *visit(void (*build)(td_builder *), const td_trait *trait, td_props change) {
    static td_error seen;
    listed = trait;
    td_game *game = td_game_create(TD_GAME_DEF(build), &seen);
    td_rig *rig = game ? td_rig_create(TD_RIG_DEF(.game = game, .players = 1, .saves = saves), &seen) : NULL;
    if (rig && td_rig_run(rig, 1, &seen)) {
        td_world *world = td_rig_world(rig);
        seen = json_of(world, trait);
        assert_true(!change.trait || td_set(world, td_seat(world, 1), change));
    }
    td_rig_destroy(rig);
    td_game_destroy(game);
    return seen.message;
}

#define LOOK(build, T) visit(build, TD_TRAIT_OF(T), (td_props){0})

static tdi_slot *the_save(void) {
    return tdi_vault_slot(saves, "guest:1/1");
}

static int save_first(void **state) {
    (void)state;
    saves = td_saves_create();
    visit(list_first, TD_TRAIT_OF(First),
          TD_PROPS(First, .gold = 300, .luck = 0.5F, .rank = KNIGHT, .title = "Ser", .friend = TD_ROOT,
                   .stacks = TD_ITEMS(Stack, {"axe", 1, "fire"}, {"pie", 9, ""})));
    visit(list_first, TD_TRAIT_OF(Pet), TD_PROPS(Pet, .name = "Rex"));
    return 0;
}

static int forget(void **state) {
    (void)state;
    td_saves_destroy(saves);
    return 0;
}

TEST(a_save_opens_as_it_was_but_for_its_entities) {
    uint64_t revision = the_save()->revision;
    assert_string_equal(LOOK(list_first, First), AS_FIRST_SAVED);
    assert_int_equal(the_save()->revision, revision);
}

TEST(fields_may_be_added_removed_reordered_and_widened) {
    assert_string_equal(LOOK(list_one, Wider),
                        "{\"stacks\":[{\"amount\":1,\"item\":\"axe\"},{\"amount\":9,\"item\":\"pie\"}],"
                        "\"rank\":\"knight\",\"gold\":300,\"luck\":0.5,\"level\":7}");
    assert_string_equal(LOOK(list_first, First), AS_FIRST_SAVED);
}

TEST(what_a_build_does_not_know_is_kept_even_in_a_record_that_has_moved) {
    visit(list_one, TD_TRAIT_OF(Wider),
          TD_PROPS(Wider, .gold = 5, .level = 8, .stacks = TD_ITEMS(PlainStack, {2, "key"}, {1, "axe"})));
    assert_contains(LOOK(list_first, First),
                    "\"title\":\"Ser\",\"stacks\":[{\"item\":\"key\",\"amount\":2,\"charm\":\"\"},"
                    "{\"item\":\"axe\",\"amount\":1,\"charm\":\"fire\"}]");
    assert_contains(LOOK(list_first, Pet), "Rex");
    assert_contains(LOOK(list_one, Wider), "\"gold\":5,\"luck\":0.5,\"level\":8");
}

#define AS_RENAMED                                                                               \
    "{\"coins\":300,\"stacks\":[{\"item\":\"axe\",\"count\":1},{\"item\":\"pie\",\"count\":9}]," \
    "\"isTitled\":true}"

TEST(migrations_rename_and_convert_once) {
    assert_string_equal(LOOK(list_renamed, Renamed), AS_RENAMED);
    assert_string_equal(LOOK(list_renamed, Renamed), AS_RENAMED);
    assert_null(memmem(the_save()->save.data, the_save()->save.size, "luck", 4));
}

TEST(a_save_part_of_the_way_gets_only_the_later_migrations) {
    assert_string_equal(LOOK(list_coined, Coined), "{\"coins\":300}");
    assert_string_equal(LOOK(list_renamed, Renamed), AS_RENAMED);
}

static void assert_refused(void (*build)(td_builder *), const td_trait *trait, const char *why) {
    uint64_t revision = the_save()->revision;
    assert_contains(visit(build, trait, (td_props){0}), why);
    assert_int_equal(the_save()->revision, revision);
}

TEST(a_value_that_its_field_cannot_hold_is_refused_by_name) {
    assert_refused(list_one, TD_TRAIT_OF(Narrow), "your save was not opened: its hero.gold does not fit");
    assert_refused(list_one, TD_TRAIT_OF(Whole), "hero.luck");
    assert_refused(list_one, TD_TRAIT_OF(Numbered), "hero.title");
    assert_refused(list_one, TD_TRAIT_OF(Short), "hero.stacks");
    assert_refused(list_one, TD_TRAIT_OF(Unranked), "hero.rank");
}

static void seal(tdi_writer *save) {
    save->size -= sizeof(uint64_t);
    tdi_put_u64(save, tdi_hash(save->data, save->size, 0));
}

TEST(a_save_from_a_newer_build_is_refused) {
    LOOK(list_coined, Coined);
    assert_refused(list_first, TD_TRAIT_OF(First),
                   "a newer build wrote its 'hero' at version 2, and this one has 1");
    the_save()->save.data[0] = 2;
    seal(&the_save()->save);
    assert_refused(list_coined, TD_TRAIT_OF(Coined), "a newer build wrote it in format 2");
}

TEST(a_save_with_any_byte_changed_or_cut_short_is_refused) {
    tdi_writer *save = &the_save()->save;
    size_t size = save->size;
    for (size_t i = 0; i < size; i++) {
        save->data[i] ^= 4;
        assert_refused(list_first, TD_TRAIT_OF(First), "it is damaged");
        save->data[i] ^= 4;
        save->size = i ? i : size - 1;
        assert_refused(list_first, TD_TRAIT_OF(First), "it is damaged");
        save->size = size;
    }
}

TEST(nonsense_under_a_right_check_is_read_or_refused_and_nothing_worse) {
    tdi_writer *save = &the_save()->save, first = {.allocator = &heap};
    tdi_put(&first, save->data, save->size);
    uint64_t seed = 1;
    int refusals = 0;
    for (int i = 0; i < 600; i++) {
        tdi_writer_clear(save);
        tdi_put(save, first.data, first.size);
        save->data[roll(&seed, (uint32_t)save->size)] = (uint8_t)roll(&seed, 13);
        seal(save);
        refusals += !!strstr(i % 2 ? LOOK(list_renamed, Renamed) : LOOK(list_one, Wider), "was not opened");
    }
    assert_in_range(refusals, 50, 550);
    tdi_writer_free(&first);
}

static void note_report(void *last, const char *key, const td_error *error) {
    td_fail(last, error->status, "%s: %s", key, error->message);
}

static play reload(play old, tdi_keeper *keeper, void (*build)(td_builder *)) {
    play next = {.game = td_game_create(TD_GAME_DEF(build), NULL)};
    next.world = td_world_migrate(old.world, TD_WORLD_DEF(.game = next.game), NULL);
    tdi_keeper_move(keeper, next.world);
    play_stop(old);
    run_steps(next.world, 1);
    tdi_keeper_note_step(keeper);
    return next;
}

TEST(a_code_reload_migrates_what_is_live_and_a_build_that_cannot_read_it_saves_nothing) {
    td_error last = {0};
    play p = play_start(list_first, NULL);
    tdi_keeper *keeper =
        tdi_keeper_create(&(tdi_keeper_def){saves, p.world, "main", 1, &last, .report = note_report}, NULL);
    assert_int_equal(tdi_keeper_seat(keeper, p.world, 1, "guest:1/1", NULL, 0, NULL), TDI_DONE);
    run_steps(p.world, 1);
    tdi_keeper_note_step(keeper);
    TD_SET(p.world, td_seat(p.world, 1), First, .gold = 301);

    p = reload(p, keeper, list_coined);
    assert_int_equal(TD_GET(p.world, td_seat(p.world, 1), Coined).coins, 301);
    p = reload(p, keeper, list_first);
    assert_contains(last.message, "guest:1/1: a newer build");
    p = reload(p, keeper, list_renamed);
    td_error seen = json_of(p.world, TD_TRAIT_OF(Renamed));
    assert_contains(seen.message, "{\"coins\":301,\"stacks\":[{\"item\":\"axe\"");
    tdi_keeper_destroy(keeper);
    play_stop(p);
}

static int mistake;

static void list_mistake(td_builder *b) {
    switch (mistake) {
    case 0:
        TD_MIGRATION(b, Unsaved, 2, .was_named = "old");
        break;
    case 1:
        TD_MIGRATION(b, Pet, 3, .was_named = "dog");
        TD_MIGRATION(b, Pet, 2, .was_named = "cat");
        break;
    case 2:
        TD_MIGRATION(b, Pet, 2, .was_named = "dog", .rename = "a", .to = "b");
        break;
    case 3:
        TD_MIGRATION(b, Pet, 2, .rename = "nickname");
        break;
    case 4:
        TD_MIGRATION(b, Pet, 2, .before = TD_TRAIT_OF(OldTitle), .convert = note_title);
        break;
    case 5:
        TD_MIGRATION(b, Pet, 2, .was_named = "hero");
        TD_LIST_TRAIT(b, First);
        break;
    default:
        TD_LIST_TRAIT(b, Nameless);
    }
}

TEST(a_mistaken_declaration_is_named) {
    static const char *const messages[] = {"is TD_SAVED",     "no lower",          "exactly one",
                                           ".rename and .to", ".convert together", "was named 'hero'",
                                           "with a name"};
    for (mistake = 0; mistake < (int)TDI_COUNT(messages); mistake++) {
        const char *message = game_error(list_mistake);
        assert_contains(message, messages[mistake]);
        assert_contains(message, "test_migrations.c:");
    }
}

#define WITH_A_SAVE(test) cmocka_unit_test_setup_teardown(test, save_first, forget)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_A_SAVE(a_save_opens_as_it_was_but_for_its_entities),
        WITH_A_SAVE(fields_may_be_added_removed_reordered_and_widened),
        WITH_A_SAVE(what_a_build_does_not_know_is_kept_even_in_a_record_that_has_moved),
        WITH_A_SAVE(migrations_rename_and_convert_once),
        WITH_A_SAVE(a_save_part_of_the_way_gets_only_the_later_migrations),
        WITH_A_SAVE(a_value_that_its_field_cannot_hold_is_refused_by_name),
        WITH_A_SAVE(a_save_from_a_newer_build_is_refused),
        WITH_A_SAVE(a_save_with_any_byte_changed_or_cut_short_is_refused),
        WITH_A_SAVE(nonsense_under_a_right_check_is_read_or_refused_and_nothing_worse),
        WITH_A_SAVE(a_code_reload_migrates_what_is_live_and_a_build_that_cannot_read_it_saves_nothing),
        cmocka_unit_test(a_mistaken_declaration_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
