#include "base/bytes.h"
#include "base/error.h"
#include "base/map.h"
#include "support/play.h"

static const td_allocator libc = {0};

TEST(a_map_agrees_with_an_array) {
    enum { KEYS = 300 };
    uint32_t values[KEYS];
    memset(values, 0xff, sizeof values);
    tdi_map map = {0};
    uint64_t seed = 7;
    for (uint32_t i = 0; i < 20000; i++) {
        uint32_t key = roll(&seed, KEYS);
        if (roll(&seed, 2)) {
            assert_true(tdi_map_put(&libc, &map, (uint64_t)key << 32, values[key] = i));
        } else {
            tdi_map_remove(&map, (uint64_t)key << 32);
            values[key] = TDI_ABSENT;
        }
        key = roll(&seed, KEYS);
        assert_int_equal(tdi_map_get(&map, (uint64_t)key << 32), values[key]);
    }
    tdi_map_free(&libc, &map);
}

TEST(bytes_read_back_and_every_cut_fails_the_cursor) {
    tdi_writer writer = {.allocator = &libc};
    tdi_put_varint(&writer, UINT64_MAX);
    tdi_put_string(&writer, "lamp");
    size_t section = tdi_begin_section(&writer);
    tdi_print(&writer, "%0100d", 7);
    tdi_end_section(&writer, section);
    for (size_t size = 0; size <= writer.size; size++) {
        tdi_cursor cursor = tdi_cursor_over((td_bytes){writer.data, size});
        uint64_t number = tdi_take_varint(&cursor);
        const char *text = tdi_take_string(&cursor);
        td_bytes digits = tdi_take_section(&cursor);
        assert_int_equal(cursor.failed, size < writer.size);
        assert_true(cursor.failed || (number == UINT64_MAX && strcmp(text, "lamp") == 0 &&
                                      digits.size == 100 && digits.data[99] == '7'));
    }
    tdi_writer_free(&writer);
}

static const char *nearest(const char *typed) {
    tdi_suggestion suggestion = {.typed = typed};
    tdi_suggestion_offer(&suggestion, "holdSeconds");
    tdi_suggestion_offer(&suggestion, "radius");
    return suggestion.best;
}

TEST(a_near_name_is_suggested_and_a_far_one_is_not) {
    assert_string_equal(nearest("raduis"), "radius");
    assert_string_equal(nearest("hold_seconds"), "holdSeconds");
    assert_null(nearest("colour"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_agrees_with_an_array),
        cmocka_unit_test(bytes_read_back_and_every_cut_fails_the_cursor),
        cmocka_unit_test(a_near_name_is_suggested_and_a_far_one_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
