#pragma once

#include <tandem/base.h>

// Tries a certificate and its private key, both PEM files, and names the one at fault. libwebsockets would
// not say why it cannot use them, and starts without a file that is missing.
bool tdi_tls_check(const char *certificate, const char *private_key, td_error *error);
