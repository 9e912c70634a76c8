// A game's own tests: the C files in its tests/ folder, which `tandem test` builds with the game and runs.
//
//     TD_TEST(a_lamp_lights_for_everyone) {
//         td_rig *rig = TD_START(.players = 2, .is_room = true);
//         td_entity lamp = td_find_place(td_rig_world(rig), "lamp");
//         TD_HOLD(rig, 1, td_input, .moveZ = -1);
//         TD_WAIT_FOR(rig, TD_GET(td_rig_screen(rig, 2), lamp, Lamp).isLit, 120);
//         TD_CHECK(td_rig_stats(rig, 1)->corrections == 0);
//     }
//
// Each test has a process of its own, which its first failure ends, so it need free nothing. The functions
// here are in the `tandem` program and not in libtandem.a: under another runner, use testing.h alone.
#pragma once

#include "testing.h"

/// Defines a test. The block that follows is its body.
#define TD_TEST(name)                                                \
    static void name##_test_(void);                                  \
    __attribute__((constructor)) static void name##_listing_(void) { \
        td_list_test(#name, name##_test_, (td_source)TD_HERE);       \
    }                                                                \
    static void name##_test_(void)
TD_API void td_list_test(const char *name, void (*run)(void), td_source source);

/// A rig from the fields of td_rig_def. It plays the game that is being tested, with its models and JSON
/// scenes, and the first scene unless `.scene` names another. The test fails if it cannot be made.
#define TD_START(...) td_test_start(TD_RIG_DEF(__VA_ARGS__), (td_source)TD_HERE)
TD_API td_rig *td_test_start(const td_rig_def *def, td_source source);

/// Fails the test, with a message as printf makes it.
#define TD_FAIL(...) td_test_fail((td_source)TD_HERE, __VA_ARGS__)
TD_API __attribute__((noreturn)) void td_test_fail(td_source source, const char *format, ...) TD_PRINTF(2, 3);

#define TD_CHECK(...) ((__VA_ARGS__) ? (void)0 : TD_FAIL("%s is false", #__VA_ARGS__))

/// Checks that a number is within `tolerance` of `wanted`, and says what it was if not. A NaN is near
/// nothing.
#define TD_CHECK_NEAR(number, wanted, tolerance) \
    td_test_near(#number, number, wanted, tolerance, (td_source)TD_HERE)
#define TD_CHECK_EQUAL(number, wanted) td_test_near(#number, number, wanted, 0, (td_source)TD_HERE)
TD_API void td_test_near(const char *what, double number, double wanted, double tolerance, td_source source);

/// td_rig_run and TD_RUN_UNTIL, which fail the test where those would return false.
#define TD_RUN(rig, ticks) TD_CHECK_CALL_(td_rig_run(rig, ticks, &td_error_))
#define TD_WAIT_FOR(rig, condition, most_ticks)                                  \
    for (int64_t td_deadline_ = td_rig_ticks(rig) + (most_ticks); !(condition);) \
    TD_CHECK_CALL_(td_rig_await(rig, #condition, td_deadline_, &td_error_))

#define TD_CHECK_CALL_(call)                  \
    do {                                      \
        td_error td_error_;                   \
        if (!(call)) {                        \
            TD_FAIL("%s", td_error_.message); \
        }                                     \
    } while (0)
