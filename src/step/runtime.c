// The step's state in hashes, snapshots and images.
#include "step/runtime.h"

#include "base/hash.h"

static void destroy(td_world *world, void *state) {
    tdi_runtime *runtime = state;
    tdi_event_list_free(world, &runtime->events);
    tdi_event_list_free(world, &runtime->earlier_events);
    tdi_writer_free(&runtime->commands);
    tdi_writer_free(&runtime->frame);
    tdi_map_free(&world->allocator, &runtime->seats);
    tdi_map_free(&world->allocator, &runtime->event_types);
}

static uint64_t hash(td_world *world, void *state) {
    const tdi_runtime *runtime = state;
    uint64_t sum = tdi_hash_u64((uint64_t)runtime->number, runtime->shared_random);
    for (uint32_t i = 0; i < runtime->events.events.count; i++) {
        const tdi_event *event = &runtime->events.events.items[i];
        const tdi_trait *type = &world->schema->traits.items[event->trait_id];
        if (tdi_is_hashed(type)) {
            sum = tdi_hash_u64(type->key, sum);
            sum = tdi_hash_u64((uint64_t)event->to << 32 | event->sender, sum);
            sum = tdi_hash_u64(tdi_hash_text(tdi_stage_name(runtime->game, event->stage), 0), sum);
            sum = tdi_hash_u64(tdi_hash(event->values.data, event->values.size, 0), sum);
        }
    }
    return sum;
}

// ---- Snapshots

typedef struct saved_runtime {
    int64_t number;
    uint64_t shared_random, client_random, refused_commands;
    tdi_event_list events;
    tdi_writer commands;
    bool has_obeyed;
} saved_runtime;

static bool copy_events(td_world *world, tdi_event_list *to, const tdi_event_list *from) {
    to->values.allocator = &world->allocator;
    tdi_event_list_clear(to);
    for (uint32_t i = 0; i < from->events.count; i++) {
        if (!tdi_event_list_add(world, to, from->events.items[i])) {
            return false;
        }
    }
    return true;
}

static bool copy_bytes(td_world *world, tdi_writer *to, const tdi_writer *from) {
    to->allocator = &world->allocator;
    tdi_writer_clear(to);
    tdi_put(to, from->data, from->size);
    return !to->failed;
}

static bool save(td_world *world, void *state, void *copy) {
    const tdi_runtime *runtime = state;
    saved_runtime *saved = copy;
    saved->number = runtime->number;
    saved->has_obeyed = runtime->has_obeyed;
    saved->shared_random = runtime->shared_random;
    saved->client_random = runtime->client_random;
    saved->refused_commands = runtime->refused_commands;
    return copy_events(world, &saved->events, &runtime->events) &&
           copy_bytes(world, &saved->commands, &runtime->commands);
}

// Between steps the earlier events and the frame are spent, so the copies are made there and swapped in.
static bool prepare(td_world *world, void *state, const void *copy) {
    tdi_runtime *runtime = state;
    const saved_runtime *saved = copy;
    return copy_events(world, &runtime->earlier_events, &saved->events) &&
           copy_bytes(world, &runtime->frame, &saved->commands);
}

static bool restore(td_world *world, void *state, const void *copy) {
    (void)world;
    tdi_runtime *runtime = state;
    const saved_runtime *saved = copy;
    tdi_runtime before = *runtime;
    runtime->number = saved->number;
    runtime->has_obeyed = saved->has_obeyed;
    runtime->shared_random = saved->shared_random;
    runtime->client_random = saved->client_random;
    runtime->refused_commands = saved->refused_commands;
    runtime->events = before.earlier_events;
    runtime->earlier_events = before.events;
    runtime->commands = before.frame;
    runtime->frame = before.commands;
    return true;
}

static void discard(td_world *world, void *copy) {
    saved_runtime *saved = copy;
    tdi_event_list_free(world, &saved->events);
    tdi_writer_free(&saved->commands);
}

// ---- Images

static void write_image(td_world *world, void *state, tdi_writer *writer) {
    const tdi_runtime *runtime = state;
    tdi_put_u64(writer, (uint64_t)runtime->number);
    tdi_put_u64(writer, runtime->shared_random);
    tdi_put_u64(writer, runtime->client_random);
    tdi_put_bytes(writer, tdi_written(&runtime->commands));
    for (uint32_t i = 0; i < runtime->events.events.count; i++) {
        const tdi_event *event = &runtime->events.events.items[i];
        if (!event->is_outgoing) {
            tdi_put_string(writer, world->schema->traits.items[event->trait_id].name);
            tdi_put_string(writer, tdi_stage_name(runtime->game, event->stage));
            tdi_put_varint(writer, event->to);
            tdi_put_varint(writer, event->sender);
            tdi_put_bytes(writer, event->values);
        }
    }
}

static bool read_image(td_world *world, void *state, tdi_cursor *cursor) {
    tdi_runtime *runtime = state;
    uint64_t number = tdi_take_u64(cursor);
    runtime->number = number < INT64_MAX / 2 ? (int64_t)number : tdi_cursor_fail(cursor);
    runtime->shared_random = tdi_take_u64(cursor);
    runtime->client_random = tdi_take_u64(cursor);
    td_bytes commands = tdi_take_bytes(cursor);
    tdi_put(&runtime->commands, commands.data, commands.size);
    while (cursor->left) {
        const tdi_trait *type = tdi_schema_event(world->schema, tdi_take_string(cursor));
        uint32_t stage = tdi_find_stage(runtime->game, tdi_take_string(cursor));
        tdi_event event = {.trait_id = type ? type->id : 0, .stage = stage == TDI_ABSENT ? 0 : stage};
        event.to = (uint32_t)tdi_take_varint(cursor);
        event.sender = (uint32_t)tdi_take_varint(cursor);
        event.values = tdi_take_bytes(cursor);
        if (type && !tdi_event_list_add(world, &runtime->events, event)) {
            return tdi_world_out_of_memory(world);
        }
    }
    return !runtime->commands.failed || tdi_world_out_of_memory(world);
}

const tdi_attachment_kind tdi_runtime_kind = {
    .name = "step",
    .size = sizeof(tdi_runtime),
    .destroy = destroy,
    .saved_size = sizeof(saved_runtime),
    .save = save,
    .prepare = prepare,
    .restore = restore,
    .discard = discard,
    .hash = hash,
    .write_image = write_image,
    .read_image = read_image,
};
