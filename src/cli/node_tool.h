// Running a script under Node, with one request and one answer.
#pragma once

#include "base/bytes.h"

// The script finds the request in a file at descriptor 3, and appends its answer, which then takes the
// request's place in `message`. A script that ran and failed is no error here, but clears `has_succeeded`.
bool tdi_ask_node_tool(const char *script, tdi_writer *message, bool *has_succeeded, td_error *error);
