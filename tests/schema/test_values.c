#include "schema/json.h"
#include "schema/named.h"
#include "schema/record.h"
#include "support/play.h"

#include <math.h>

static const td_allocator libc = {0};

TD_ENUM_TYPE(Mood, TD_CHOICE(CALM, "calm"), TD_CHOICE(ANGRY, "angry"));
TD_RECORD(Slot, TD_STRING(item, "none"), TD_I32(count, 1, TD_RANGE(0, 9, 1)));
TD_TRAIT(Everything, "everything", TD_BOOL(flag, true), TD_I8(tiny, -3), TD_U64(huge, UINT64_MAX),
         TD_F32(radius, 0.35f, TD_RANGE(0.1, 10, 0.1)), TD_F64(fine, 0.1), TD_ENUM(Mood, mood, ANGRY),
         TD_COLOR(tint, 0x00ff80), TD_STRING(name, "a\"b\n"), TD_VEC3(at, 1, 2, 3), TD_QUAT(turn),
         TD_REF(target), TD_ARRAY(int16_t, pair, 2), TD_LIST(Slot, slots, 3));

// The same trait in a later build.
TD_ENUM_TYPE(LaterMood, TD_CHOICE(LATER_ANGRY, "angry"), TD_CHOICE(LATER_SLEEPY, "sleepy"));
TD_RECORD(LaterSlot, TD_F32(count, 0), TD_BOOL(worn, true), TD_STRING(item, ""));
TD_TRAIT(Later, "everything", TD_LIST(LaterSlot, slots, 1), TD_F64(radius, 0), TD_I64(tiny, 0),
         TD_U8(huge, 0), TD_ENUM(LaterMood, mood, LATER_SLEEPY), TD_I32(gained, 42), TD_F32(name, 5));

static const char *json_of(tdi_writer *writer, const td_trait *trait, const void *record) {
    tdi_writer_clear(writer);
    tdi_json_record(writer, trait, record);
    return tdi_written_text(writer);
}

static Everything sample(void) {
    Everything all = TD_DEFAULTS(Everything);
    all.target = (td_entity){4, 3};
    all.pair[1] = -300;
    all.slots.count = 2;
    all.slots.items[0] = (Slot){"key", 2};
    all.slots.items[1] = (Slot){"gem", 3};
    return all;
}

TEST(every_kind_of_field_is_dumped_as_json) {
    tdi_writer text = {.allocator = &libc};
    Everything all = sample();
    assert_string_equal(
        json_of(&text, TD_TRAIT_OF(Everything), &all),
        "{\"flag\":true,\"tiny\":-3,\"huge\":18446744073709551615,\"radius\":0.35,\"fine\":0.1,"
        "\"mood\":\"angry\",\"tint\":\"#00ff80\",\"name\":\"a\\\"b\\u000a\",\"at\":[1,2,3],"
        "\"turn\":[0,0,0,1],\"target\":\"4v2\",\"pair\":[0,-300],"
        "\"slots\":[{\"item\":\"key\",\"count\":2},{\"item\":\"gem\",\"count\":3}]}");
    tdi_writer_free(&text);
}

TEST(the_named_form_reads_back_whole_and_no_cut_of_it_does) {
    tdi_writer bytes = {.allocator = &libc}, a = bytes, b = bytes;
    Everything all = sample();
    tdi_put_named(&bytes, TD_TRAIT_OF(Everything), &all, TDI_ALL_FIELDS);
    Everything back = {0};
    for (size_t size = 0; size <= bytes.size; size++) {
        tdi_cursor cursor = tdi_cursor_over((td_bytes){bytes.data, size});
        assert_int_equal(tdi_take_named(&cursor, TD_TRAIT_OF(Everything), &back, NULL), size == bytes.size);
    }
    assert_string_equal(json_of(&a, TD_TRAIT_OF(Everything), &all),
                        json_of(&b, TD_TRAIT_OF(Everything), &back));
    tdi_writer_free(&bytes);
    tdi_writer_free(&a);
    tdi_writer_free(&b);
}

TEST(the_named_form_reads_into_a_later_declaration) {
    tdi_writer bytes = {.allocator = &libc}, text = bytes;
    Everything all = sample();
    all.radius = 0.5f;
    tdi_put_named(&bytes, TD_TRAIT_OF(Everything), &all, TDI_ALL_FIELDS);
    Later later = TD_DEFAULTS(Later);
    tdi_cursor cursor = tdi_cursor_over(tdi_written(&bytes));
    assert_true(tdi_take_named(&cursor, TD_TRAIT_OF(Later), &later, NULL));
    assert_string_equal(
        json_of(&text, TD_TRAIT_OF(Later), &later),
        "{\"slots\":[{\"count\":2,\"worn\":true,\"item\":\"key\"}],\"radius\":0.5,\"tiny\":-3,"
        "\"huge\":255,\"mood\":\"angry\",\"gained\":42,\"name\":5}");
    tdi_writer_free(&bytes);
    tdi_writer_free(&text);
}

static uint64_t passed_by(td_props props) {
    td_field_set passed;
    assert_true(tdi_props_passed(props, &passed, NULL));
    return passed.bits[0];
}

#define AT_ORIGIN .at = {0, 0, 0}

TEST(props_know_which_fields_were_passed) {
    assert_int_equal(passed_by(TD_PROPS(Everything)), 0);
    assert_int_equal(passed_by(TD_PROPS(Everything, .flag = false, .radius = 0.35f, )), 1 | 1 << 3);
    assert_int_equal(passed_by(TD_PROPS(Everything, .name = "a, .flag = \"}", .tiny = ',')), 1 << 7 | 1 << 1);
    assert_int_equal(
        passed_by(TD_PROPS(Everything, AT_ORIGIN, .slots = TD_ITEMS(Slot, {.item = "a", .count = 1}))),
        1 << 8 | 1 << 12);
    assert_int_equal(passed_by(TD_PROPS(Everything, .fine = fmax(1, 2))), 1 << 4);
}

TEST(props_that_do_not_name_whole_fields_are_refused) {
    td_error error;
    td_field_set passed;
    assert_false(tdi_props_passed(TD_PROPS(Everything, .at.y = 1), &passed, &error));
    assert_contains(error.message, "only a part of everything.at");
    assert_false(tdi_props_passed(TD_PROPS(Everything, .flag = true, 3), &passed, &error));
    assert_contains(error.message, "must be named");
}

static const char *complaint(td_props props) {
    static td_error error;
    Everything all;
    td_field_set passed;
    assert_true(tdi_props_resolve(props, &all, &passed, NULL));
    return tdi_check_fields(props.trait, &all, passed, &error) ? NULL : error.message;
}

TEST(values_from_outside_are_held_to_their_fields) {
    assert_null(complaint(TD_PROPS(Everything, .radius = 0.1f)));
    assert_contains(complaint(TD_PROPS(Everything, .radius = 50)),
                    "everything.radius is 50, outside its range of 0.1 to 10");
    assert_contains(complaint(TD_PROPS(Everything, .at = {0, NAN, 0})),
                    "everything.at is not a finite number");
    assert_contains(complaint(TD_PROPS(Everything, .mood = (Mood)2)), "none of its choices");
    assert_contains(complaint(TD_PROPS(Everything, .slots = {4, {{"a", 1}}})), "more than 3 items");
    assert_contains(complaint(TD_PROPS(Everything, .slots = TD_ITEMS(Slot, {"a", 10}))),
                    "an item whose count is 10");
}

TEST(any_bytes_are_dumped_as_one_line_of_utf8) {
#define LOST "\xef\xbf\xbd"
    static const char *const cases[][2] = {
        {"aé€😀\"\\", "\"aé€😀\\\"\\\\\""},
        {"\n\x7f\xc2\x9b\xe2\x80\xa8", "\"\\u000a\\u007f\\u009b\\u2028\""},
        {"Zo\xeb!", "\"Zo" LOST "!\""},                      // Latin-1.
        {"\xe2\x82", "\"" LOST LOST "\""},                   // Cut short.
        {"\xc0\xa2", "\"" LOST LOST "\""},                   // A quote, spelled in two bytes.
        {"\xed\xa0\x80", "\"" LOST LOST LOST "\""},          // A surrogate.
        {"\xf4\x90\x80\x80", "\"" LOST LOST LOST LOST "\""}, // Past the last character.
    };
    for (size_t i = 0; i < TDI_COUNT(cases); i++) {
        tdi_writer json = {.allocator = &libc};
        tdi_json_string(&json, cases[i][0]);
        assert_string_equal(tdi_written_text(&json), cases[i][1]);
        tdi_writer_free(&json);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_field_is_dumped_as_json),
        cmocka_unit_test(any_bytes_are_dumped_as_one_line_of_utf8),
        cmocka_unit_test(the_named_form_reads_back_whole_and_no_cut_of_it_does),
        cmocka_unit_test(the_named_form_reads_into_a_later_declaration),
        cmocka_unit_test(props_know_which_fields_were_passed),
        cmocka_unit_test(props_that_do_not_name_whole_fields_are_refused),
        cmocka_unit_test(values_from_outside_are_held_to_their_fields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
