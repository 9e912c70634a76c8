// The files that a page may fetch: each model with the buffers and images that it names, and the media.
#pragma once

#include "base/memory.h"

typedef struct tdi_asset {
    // Relative to the page and not percent-encoded, as a server sees a request's path once it has decoded
    // it, less the first '/': "models/hero/Textures/color map.png".
    const char *url;
    const char *file;
} tdi_asset;

typedef TDI_ARRAY(tdi_asset) tdi_asset_list;
