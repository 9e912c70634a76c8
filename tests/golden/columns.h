#pragma once

#include <tandem/base.h>

// Whether this build's vectorised loops and change detection agree, bit for bit, with plain code.
bool check_columns(td_error *error);
