#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <tandem/base.h>

// Ends the program with the engine's message if a call failed.
static inline void require(bool succeeded, const td_error *error) {
    if (!succeeded) {
        fprintf(stderr, "%s\n", error->message);
        exit(1);
    }
}
