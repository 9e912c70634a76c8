#include "files/recorder.h"

#include "base/error.h"
#include "files/disk.h"
#include "step/recording.h"

#include <fcntl.h>
#include <unistd.h>

static bool record(void *context, td_bytes bytes) {
    tdi_recorder *recorder = context;
    if (tdi_begins_recording(bytes)) {
        tdi_recorder_close(recorder, NULL);
        recorder->file = open(recorder->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
        recorder->is_open = recorder->file >= 0;
    }
    return (recorder->is_open && tdi_write_all(recorder->file, bytes)) ||
           tdi_fail_io(&recorder->error, "write the recording", recorder->path);
}

td_sink tdi_recorder_sink(tdi_recorder *recorder) {
    return (td_sink){record, recorder};
}

bool tdi_recorder_close(tdi_recorder *recorder, td_error *error) {
    if (recorder->is_open) {
        close(recorder->file);
    }
    recorder->is_open = false;
    return recorder->error.status == TD_OK || tdi_error_pass(error, &recorder->error);
}
