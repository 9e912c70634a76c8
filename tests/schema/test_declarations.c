#include "support/play.h"

#include <stdio.h>
#include <stdlib.h>

#define TEN_FIELDS(p)                                                                                     \
    TD_I32(p##0, 0), TD_I32(p##1, 1), TD_I32(p##2, 2), TD_I32(p##3, 3), TD_I32(p##4, 4), TD_I32(p##5, 5), \
        TD_I32(p##6, 6), TD_I32(p##7, 7), TD_I32(p##8, 8), TD_I32(p##9, 9)
#define HUNDRED_FIELDS                                                                                       \
    TEN_FIELDS(a), TEN_FIELDS(b), TEN_FIELDS(c), TEN_FIELDS(d), TEN_FIELDS(e), TEN_FIELDS(f), TEN_FIELDS(g), \
        TEN_FIELDS(h), TEN_FIELDS(i), TEN_FIELDS(j)

TD_TRAIT(Wide, "wide", HUNDRED_FIELDS);
TD_TRAIT(TooWide, "tooWide", HUNDRED_FIELDS, TD_I32(more, 0));
TD_TAG(KartBlue, "kartBlue");
TD_TAG(Dashed, "returning-coin");
TD_TRAIT(Twin, "kartBlue", TD_F32(speed, 0));
TD_SIGNAL(KartEvent, "kartBlue");
TD_TRAIT(Torn, "torn", TD_LOCAL, TD_OWNER_ONLY, TD_F32(speed, 0));
TD_TRAIT(Stick, "stick", TD_PLAYER_INPUT, TD_F32(tilt, 0));

static const td_trait *listed[2];

static void list_them(td_builder *b) {
    for (int i = 0; i < 2 && listed[i]; i++) {
        td_list_trait(b, listed[i]);
    }
}

static const char *error_listing(const td_trait *first, const td_trait *second) {
    listed[0] = first;
    listed[1] = second;
    return game_error(list_them);
}

TEST(a_trait_may_have_a_hundred_fields_and_no_more) {
    assert_contains(error_listing(TD_TRAIT_OF(TooWide), NULL), "more than 100 fields");
    listed[0] = TD_TRAIT_OF(Wide);
    play p = play_start(list_them, NULL);
    td_entity e = td_spawn(p.world);
    assert_true(TD_SET(p.world, e, Wide, .g4 = 64, .j9 = 99));
    Wide wide = TD_GET(p.world, e, Wide);
    assert_true(wide.a1 == 1 && wide.g3 == 3 && wide.g4 == 64 && wide.j9 == 99);
    play_stop(p);
}

TEST(a_bad_name_is_refused_with_its_rule_and_place) {
    const char *message = error_listing(TD_TRAIT_OF(Dashed), NULL);
    assert_contains(message, "test_declarations.c:");
    assert_contains(message, "'returning-coin' must match [a-z][A-Za-z0-9]*");
}

TEST(two_traits_of_one_name_are_refused_with_both_places) {
    const char *message = error_listing(TD_TRAIT_OF(KartBlue), TD_TRAIT_OF(Twin));
    for (int i = 0; i < 2; i++) {
        char place[64];
        (void)snprintf(place, sizeof place, "test_declarations.c:%d", listed[i]->source.line);
        assert_contains(message, place);
    }
}

TEST(a_trait_and_an_event_may_share_a_name) {
    listed[0] = TD_TRAIT_OF(KartBlue);
    listed[1] = TD_TRAIT_OF(KartEvent);
    play p = play_start(list_them, NULL);
    assert_ptr_equal(td_find_trait(p.world, "kartBlue"), TD_TRAIT_OF(KartBlue));
    play_stop(p);
}

TEST(options_that_make_no_sense_are_refused) {
    assert_contains(error_listing(TD_TRAIT_OF(Torn), NULL), "only one of");
    assert_contains(error_listing(TD_TRAIT_OF(Stick), NULL),
                    "stick.tilt is an input, so it needs TD_PRECISION");
}

TEST(another_files_copy_of_a_descriptor_is_the_same_trait) {
    listed[0] = TD_TRAIT_OF(KartBlue);
    listed[1] = NULL;
    play p = play_start(list_them, NULL);
    td_trait copy = *TD_TRAIT_OF(KartBlue);
    copy.source.file = "../elsewhere/../test_declarations.c";
    td_entity e = td_spawn(p.world);
    TD_ADD(p.world, e, KartBlue);
    assert_true(td_has(p.world, e, &copy));
    assert_false(TD_HAS(p.world, e, Twin));
    assert_contains(kept_error(p.world), "already defined");
    assert_false(TD_ADD(p.world, e, Wide));
    assert_contains(kept_error(p.world), "add TD_LIST_TRAIT(b, Wide)");
    play_stop(p);
}

enum { MANY = 1000 };
static struct {
    td_trait trait;
    char name[16];
} many[MANY];

// Built at run time, as a binding for another language would.
static void list_many(td_builder *b) {
    for (int i = 0; i < MANY; i++) {
        (void)snprintf(many[i].name, sizeof many[i].name, "t%d", i);
        many[i].trait = *TD_TRAIT_OF(Twin);
        many[i].trait.name = many[i].name;
        td_list_trait(b, &many[i].trait);
    }
}

TEST(a_game_may_have_a_thousand_traits) {
    play p = play_start(list_many, NULL);
    td_entity e = td_spawn(p.world);
    for (int i = 0; i < MANY; i++) {
        assert_true(td_put(p.world, e, &many[i].trait, &(Twin){(float)i}));
    }
    for (int i = 0; i < MANY; i++) {
        Twin twin;
        assert_true(td_get(p.world, e, &many[i].trait, &twin) && twin.speed == (float)i);
    }
    td_destroy(p.world, e);
    e = td_spawn(p.world);
    for (int i = 0; i < MANY; i++) {
        assert_false(td_has(p.world, e, &many[i].trait));
    }
    play_stop(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trait_may_have_a_hundred_fields_and_no_more),
        cmocka_unit_test(a_bad_name_is_refused_with_its_rule_and_place),
        cmocka_unit_test(two_traits_of_one_name_are_refused_with_both_places),
        cmocka_unit_test(a_trait_and_an_event_may_share_a_name),
        cmocka_unit_test(options_that_make_no_sense_are_refused),
        cmocka_unit_test(another_files_copy_of_a_descriptor_is_the_same_trait),
        cmocka_unit_test(a_game_may_have_a_thousand_traits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
