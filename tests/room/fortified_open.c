// For the program under ThreadSanitizer, which does not see the fortified `open` that libwebsockets calls,
// nor libuv's raw `close`. It would take a served file for the socket that last had its number, and report a
// race.
#include <fcntl.h>

// NOLINTBEGIN(bugprone-reserved-identifier): glibc's name
__attribute__((visibility("default"))) int __open_2(const char *path, int flags);

int __open_2(const char *path, int flags) {
    return open(path, flags);
}
// NOLINTEND(bugprone-reserved-identifier)
