#include "cli/node_tool.h"

#include "cli/process.h"

#include <sys/mman.h>
#include <unistd.h>

enum { SCRIPTS_DESCRIPTOR = 3 };

static bool read_answer(int file, tdi_writer *message, td_error *error) {
    size_t asked = message->size;
    tdi_writer whole = {.allocator = &tdi_heap};
    bool ok = tdi_read_start(tdi_path_of("/proc/self/fd/%d", file).text, SIZE_MAX, &whole, error);
    tdi_writer_clear(message);
    if (whole.size > asked) {
        tdi_put(message, whole.data + asked, whole.size - asked);
    }
    tdi_writer_free(&whole);
    return ok && (!message->failed || tdi_out_of_memory(error));
}

bool tdi_ask_node_tool(const char *script, tdi_writer *message, bool *has_succeeded, td_error *error) {
    int file = memfd_create("request", MFD_CLOEXEC);
    if (file < 0) {
        return tdi_fail_io(error, "write to", "node");
    }
    bool is_sent = (tdi_write_all(file, tdi_written(message)) && lseek(file, 0, SEEK_SET) == 0) ||
                   tdi_fail_io(error, "write to", "node");
    const char *words[] = {"node", "--no-warnings", script, NULL};
    pid_t node =
        is_sent ? tdi_process_start(&(tdi_launch){words, NULL, file, SCRIPTS_DESCRIPTOR}, error) : -1;
    *has_succeeded = node >= 0 && tdi_process_wait(node);
    bool ok = node >= 0 && read_answer(file, message, error);
    close(file);
    return ok;
}
