// The cases of a game's tests, and running one in a process of its own. This is what include/tandem/check.h
// calls.
#pragma once

#include "files/disk.h"

#include <tandem/testing.h>

typedef struct tdi_test_case {
    const char *name;
    void (*run)(void);
    td_source source;
} tdi_test_case;

typedef TDI_ARRAY(tdi_test_case) tdi_test_cases;

// Hands over the cases that libraries have listed as they loaded, in order of file and line. Free them with
// TDI_FREE_ARRAY(&tdi_heap, cases), even after a failure.
bool tdi_take_test_cases(tdi_test_cases *cases, td_error *error);

typedef struct tdi_test_result {
    bool has_passed;
    td_source source; // Of the check that failed, or else of the case.
    char message[1024];
} tdi_test_result;

// `usual` has the game, content, scene and room settings for TD_START. What the case prints goes to standard
// error. Returns false if it could not be run at all.
bool tdi_run_test_case(const td_rig_def *usual, const tdi_test_case *test, unsigned most_seconds,
                       tdi_test_result *result, td_error *error);
