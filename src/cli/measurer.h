// Running the measuring tool, page/tools/measure.ts, under Node.
#pragma once

#include "files/models.h"

#define TDI_MEASURING_TOOL "share/tandem/tools/measure.mjs"

typedef struct tdi_measurement {
    const tdi_listed_model *model;
    // Empty until it is measured. Then content (scene/content.h) with one model, named "".
    tdi_writer content;
} tdi_measurement;

// Measures those that are still empty, all in one process, or starts none if there are none. It stops at the
// first that fails, and the error names its file.
bool tdi_measure(tdi_measurement *measurements, uint32_t count, td_error *error);
