// The names under which a server may be asked for. A site elsewhere can point its own name at this machine,
// and a browser would then let it in as the server's own page; its requests still carry that name.
#pragma once

#include <tandem/base.h>

// Those besides localhost, the names under it, and loopback addresses.
typedef struct tdi_hosts {
    const char *const *names;
    uint32_t count;
} tdi_hosts;

// Fails if one is not a bare name or address, and so could never match.
bool tdi_hosts_check(const tdi_hosts *hosts, td_error *error);

// `authority` is a name or an address with any port, as in a Host header.
bool tdi_hosts_include(const tdi_hosts *hosts, const char *authority);

// The pages on other sites that may open a socket. Each is a URL, of which only the scheme, name and port
// count, or "*" for any.
typedef struct tdi_origins {
    const char *const *urls;
    uint32_t count;
} tdi_origins;

// Fails if one is neither, and so could never match.
bool tdi_origins_check(const tdi_origins *origins, td_error *error);

// `origin` is the value of an Origin header.
bool tdi_origins_include(const tdi_origins *origins, const char *origin);
