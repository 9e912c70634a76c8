#include "room/hosts.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

#define MAX_NAME 255
#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// Of the name or the bracketed IPv6 address with which it starts, or 0.
static size_t name_length(const char *authority) {
    if (*authority != '[') {
        return strspn(authority, LETTERS_AND_DIGITS ".-_");
    }
    size_t end = 1 + strspn(authority + 1, LETTERS_AND_DIGITS ".:");
    return authority[end] == ']' ? end + 1 : 0;
}

static bool is_loopback(const char *name) {
    struct in_addr address;
    const char *dot = strrchr(name, '.');
    return strcasecmp(dot ? dot + 1 : name, "localhost") == 0 || strcmp(name, "[::1]") == 0 ||
           (inet_pton(AF_INET, name, &address) == 1 &&
            ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

bool tdi_hosts_check(const tdi_hosts *hosts, td_error *error) {
    for (uint32_t i = 0; i < hosts->count; i++) {
        size_t length = name_length(hosts->names[i]);
        if (!length || length > MAX_NAME || hosts->names[i][length]) {
            return td_fail(error, TD_BAD_DATA,
                           "--allow-host takes a name alone, such as play.example.com, and not '%.200s'",
                           hosts->names[i]);
        }
    }
    return true;
}

bool tdi_hosts_include(const tdi_hosts *hosts, const char *authority) {
    size_t length = name_length(authority);
    if (length > MAX_NAME || (authority[length] && authority[length] != ':')) {
        return false;
    }
    char name[MAX_NAME + 1];
    (void)snprintf(name, sizeof name, "%.*s", (int)length, authority);
    for (uint32_t i = 0; i < hosts->count; i++) {
        if (strcasecmp(name, hosts->names[i]) == 0) {
            return true;
        }
    }
    return is_loopback(name);
}

// The length of the origin with which a URL starts, as a browser would send it, or 0 if it has none.
static size_t origin_length(const char *url) {
    const char *after_scheme = strstr(url, "://");
    size_t name = after_scheme && after_scheme > url ? name_length(after_scheme + strlen("://")) : 0;
    if (!name) {
        return 0;
    }
    const char *port = after_scheme + strlen("://") + name;
    size_t port_length = *port == ':' ? 1 + strspn(port + 1, "0123456789") : 0;
    if (!strchr("/?#", port[port_length])) {
        return 0;
    }
    const char *usual = strncasecmp(url, "https:", strlen("https:")) == 0 ? ":443" : ":80";
    bool is_usual = port_length == strlen(usual) && strncmp(port, usual, port_length) == 0;
    return (size_t)(port - url) + (is_usual ? 0 : port_length);
}

bool tdi_origins_check(const tdi_origins *origins, td_error *error) {
    for (uint32_t i = 0; i < origins->count; i++) {
        if (strcmp(origins->urls[i], "*") != 0 && !origin_length(origins->urls[i])) {
            return td_fail(error, TD_BAD_DATA,
                           "--allow-origin takes a URL, such as https://games.example.com, or '*', and not "
                           "'%.200s'",
                           origins->urls[i]);
        }
    }
    return true;
}

bool tdi_origins_include(const tdi_origins *origins, const char *origin) {
    for (uint32_t i = 0; i < origins->count; i++) {
        const char *url = origins->urls[i];
        size_t length = origin_length(url);
        if (strcmp(url, "*") == 0 || (strlen(origin) == length && strncasecmp(origin, url, length) == 0)) {
            return true;
        }
    }
    return false;
}
