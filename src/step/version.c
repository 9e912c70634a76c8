#include "tandem_build.h"

#include <tandem/base.h>

const char *td_version(void) {
    return TDI_ENGINE_VERSION;
}

const char *td_build(void) {
    return TDI_ENGINE_BUILD;
}
