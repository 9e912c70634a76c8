// What the C library and the processor offer that a simulation must not use.
#pragma once

typedef struct tdi_hazard {
    const char *rule;    // One word, for programs that read the findings.
    const char *fault;   // Follows the name, as in "time reads the wall clock".
    const char *instead; // A whole piece of advice.
    const char *names;   // Each has a space before and after it.
} tdi_hazard;

// The hazard in using a symbol that the game does not define, or NULL. `name` gets what C calls it.
const tdi_hazard *tdi_hazard_of(const char *symbol, char name[static 64]);
