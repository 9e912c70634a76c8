#include "step/recording.h"

#include "base/hash.h"
#include "schema/named.h"
#include "schema/record.h"

#include <tandem/snapshot.h>

enum { RECORDING_VERSION = 1 };
static const char magic[8] = {'T', 'D', 'R', 'E', 'P', 'L', 'A', 'Y'};

// The header and each step are a chunk: a length, a check of the length, the bytes, and a check of those. The
// first check tells a damaged length from a file that was cut off. An empty chunk ends the recording.
static uint16_t length_check(uint32_t length) {
    return (uint16_t)tdi_hash_u64(length, 0);
}

static uint32_t body_check(td_bytes body) {
    return (uint32_t)tdi_hash(body.data, body.size, 0);
}

enum { CHUNK_HEAD = sizeof(uint32_t) + sizeof(uint16_t) };

static size_t begin_chunk(tdi_writer *writer) {
    tdi_put(writer, (uint8_t[CHUNK_HEAD]){0}, CHUNK_HEAD);
    return writer->size;
}

static void end_chunk(tdi_writer *writer, size_t start) {
    uint32_t length = (uint32_t)(writer->size - start);
    if (!writer->failed) {
        memcpy(writer->data + start - CHUNK_HEAD, &length, sizeof length);
        memcpy(writer->data + start - sizeof(uint16_t), &(uint16_t){length_check(length)}, sizeof(uint16_t));
        tdi_put_u32(writer, body_check((td_bytes){writer->data + start, length}));
    }
}

static bool flush(tdi_runtime *runtime, td_error *error) {
    td_sink sink = runtime->recording;
    if (!runtime->frame.failed && sink.write(sink.context, tdi_written(&runtime->frame))) {
        return true;
    }
    runtime->recording = (td_sink){0};
    return runtime->frame.failed ? tdi_out_of_memory(error)
                                 : td_fail(error, TD_IO_FAILED, "the recording could not be written");
}

bool tdi_record_start(td_world *world, const td_world_def *def, td_bytes image, td_error *error) {
    tdi_runtime *runtime = tdi_runtime_of(world);
    if (world->is_replica) {
        return td_fail(error, TD_BAD_CALL, "a client's world cannot be recorded; record its room");
    }
    tdi_writer *writer = &runtime->frame;
    runtime->recording = def->recording;
    tdi_put(writer, magic, sizeof magic);
    tdi_put_u32(writer, RECORDING_VERSION);
    size_t chunk = begin_chunk(writer);
    tdi_put_string(writer, td_build());
    tdi_put_string(writer, def->game->def.build_id);
    tdi_put_u8(writer, (uint8_t)def->role);
    tdi_put_varint(writer, def->local_player);
    tdi_put_u64(writer, def->seed);
    tdi_put_string(writer, def->scene);
    td_field_set passed;
    bool has_props = def->scene_props.trait && tdi_props_passed(def->scene_props, &passed, NULL);
    tdi_put_string(writer, has_props ? def->scene_props.trait->name : "");
    size_t props = tdi_begin_section(writer);
    if (has_props) {
        tdi_put_named(writer, def->scene_props.trait, def->scene_props.record, passed);
    }
    tdi_end_section(writer, props);
    tdi_put_bytes(writer, def->content);
    tdi_put_bytes(writer, image);
    tdi_put_varint(writer, (uint64_t)runtime->number);
    tdi_put_u64(writer, td_world_hash(world));
    end_chunk(writer, chunk);
    bool is_written = flush(runtime, error);
    tdi_writer_free(writer); // It held the whole content, and a step needs far less.
    return is_written;
}

void tdi_record_commands(tdi_runtime *runtime) {
    if (runtime->recording.write) {
        tdi_writer_clear(&runtime->frame);
        begin_chunk(&runtime->frame);
        tdi_put_varint(&runtime->frame, (uint64_t)runtime->number);
        tdi_put_bytes(&runtime->frame, tdi_written(&runtime->commands));
    }
}

void tdi_record_step(td_world *world) {
    tdi_runtime *runtime = tdi_runtime_of(world);
    td_error error;
    if (runtime->recording.write) {
        tdi_put_u64(&runtime->frame, td_world_hash(world));
        end_chunk(&runtime->frame, CHUNK_HEAD);
        (void)(flush(runtime, &error) || tdi_world_keep(world, &error));
    }
}

void tdi_put_recording_end(tdi_writer *writer) {
    end_chunk(writer, begin_chunk(writer));
}

void tdi_record_end(tdi_runtime *runtime) {
    if (runtime->recording.write) {
        tdi_writer_clear(&runtime->frame);
        tdi_put_recording_end(&runtime->frame);
        flush(runtime, NULL);
    }
}

// A step's chunk could start so only if it were over a gigabyte long.
bool tdi_begins_recording(td_bytes written) {
    return written.size >= sizeof magic && memcmp(written.data, magic, sizeof magic) == 0;
}

// ---- Reading

// A crash can leave a file longer than what reached the disk, with zeros for the rest.
static bool ends_in_zeros(const tdi_cursor *cursor, const uint8_t *chunk_end) {
    for (const uint8_t *at = chunk_end - 1; at < cursor->at + cursor->left; at++) {
        if (*at) {
            return false;
        }
    }
    return true;
}

static tdi_frame_status take_chunk(tdi_cursor *cursor, tdi_cursor *body) {
    uint32_t length = tdi_take_u32(cursor);
    uint16_t check;
    if (!tdi_take(cursor, &check, sizeof check)) {
        return TDI_FRAME_CUT;
    }
    if (check == length_check(length)) {
        if (cursor->left < (uint64_t)length + sizeof(uint32_t)) {
            return TDI_FRAME_CUT;
        }
        td_bytes bytes = {cursor->at, length};
        cursor->at += length;
        cursor->left -= length;
        if (tdi_take_u32(cursor) == body_check(bytes)) {
            *body = tdi_cursor_over(bytes);
            return length ? TDI_FRAME_READ : TDI_FRAME_END;
        }
    }
    return ends_in_zeros(cursor, cursor->at) ? TDI_FRAME_CUT : TDI_FRAME_DAMAGED;
}

static int64_t take_step(tdi_cursor *cursor) {
    uint64_t step = tdi_take_varint(cursor);
    return step < INT64_MAX / 2 ? (int64_t)step : tdi_cursor_fail(cursor);
}

bool tdi_take_recording_header(tdi_cursor *cursor, tdi_recording_header *header, td_error *error) {
    char start[sizeof magic];
    if (!tdi_take(cursor, start, sizeof start) || memcmp(start, magic, sizeof magic) != 0) {
        return td_fail(error, TD_BAD_DATA, "this is not a Tandem recording");
    }
    uint32_t version = tdi_take_u32(cursor);
    if (version > RECORDING_VERSION) {
        return td_fail(error, TD_BAD_DATA, "the recording is in format %u, from a newer Tandem than %s",
                       version, td_version());
    }
    tdi_cursor body = {0};
    if (take_chunk(cursor, &body) == TDI_FRAME_CUT) {
        return td_fail(error, TD_BAD_DATA,
                       "the recording is cut off inside its header, before its first step");
    }
    header->engine_build = tdi_take_string(&body);
    header->game_build = tdi_take_string(&body);
    uint8_t role = tdi_take_u8(&body);
    header->role = role == TD_ROLE_ROOM ? TD_ROLE_ROOM : TD_ROLE_ALONE;
    header->local_player = (uint32_t)tdi_take_varint(&body);
    header->seed = tdi_take_u64(&body);
    header->scene = tdi_take_string(&body);
    header->props_trait = tdi_take_string(&body);
    header->props = tdi_take_section(&body);
    header->content = tdi_take_bytes(&body);
    header->image = tdi_take_bytes(&body);
    header->first_step = take_step(&body);
    header->first_hash = tdi_take_u64(&body);
    return (!body.failed && role <= TD_ROLE_ROOM) ||
           td_fail(error, TD_BAD_DATA, "the recording's header is damaged");
}

tdi_frame_status tdi_take_frame(tdi_cursor *cursor, tdi_frame *frame) {
    tdi_cursor body;
    tdi_frame_status status = take_chunk(cursor, &body);
    if (status != TDI_FRAME_READ) {
        return status;
    }
    frame->step = take_step(&body);
    frame->commands = tdi_take_bytes(&body);
    frame->hash = tdi_take_u64(&body);
    return body.failed ? TDI_FRAME_DAMAGED : TDI_FRAME_READ;
}
