#include "files/values.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

TD_TRAIT(Wide, "wide", TD_I64(big, 1), TD_U64(huge, 2), TD_I32(plain, 3), TD_QUAT(turn));

typedef struct outcome {
    bool ok;
    Wide wide;
    td_field_set passed;
    td_error error;
} outcome;

static outcome read_wide(const char *json) {
    outcome result = {.wide = TD_DEFAULTS(Wide)};
    cJSON *root = cJSON_Parse(json);
    tdi_at at = {.value = root, .file = "wide.json", .error = &result.error};
    result.ok = tdi_read_record(&at, TD_TRAIT_OF(Wide), &result.wide, &result.passed);
    cJSON_Delete(root);
    return result;
}

static void a_field_given_at_its_default_counts_as_passed(void **state) {
    (void)state;
    outcome result = read_wide("{\"plain\": 3}");
    assert_true(result.ok);
    assert_int_equal(result.passed.bits[0], 1 << 2);
}

static void a_64_bit_integer_keeps_every_digit_of_a_string(void **state) {
    (void)state;
    outcome result = read_wide("{\"big\": \"-9223372036854775808\", \"huge\": \"18446744073709551615\"}");
    assert_true(result.ok);
    assert_true(result.wide.big == INT64_MIN);
    assert_true(result.wide.huge == UINT64_MAX);
}

static void a_string_that_is_not_such_an_integer_is_refused(void **state) {
    (void)state;
    const char *const cases[] = {
        "{\"big\": \"9223372036854775808\"}",
        "{\"huge\": \"18446744073709551616\"}",
        "{\"huge\": \"-1\"}",
        "{\"big\": \"\"}",
        "{\"big\": \"-\"}",
        "{\"big\": \"1.0\"}",
        "{\"plain\": \"1\"}",
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        outcome result = read_wide(cases[i]);
        assert_false(result.ok);
        assert_non_null(strstr(result.error.message, "expected a whole number"));
    }
}

static void a_rotation_of_any_length_is_brought_to_one(void **state) {
    (void)state;
    const char *const cases[] = {"{\"turn\": [0, 3e-30, 0, 4e-30]}", "{\"turn\": [0, 3e37, 0, 4e37]}"};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        outcome result = read_wide(cases[i]);
        assert_true(result.ok);
        assert_float_equal(result.wide.turn.y, 0.6f, 1e-6f);
        assert_float_equal(result.wide.turn.w, 0.8f, 1e-6f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_field_given_at_its_default_counts_as_passed),
        cmocka_unit_test(a_64_bit_integer_keeps_every_digit_of_a_string),
        cmocka_unit_test(a_string_that_is_not_such_an_integer_is_refused),
        cmocka_unit_test(a_rotation_of_any_length_is_brought_to_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
