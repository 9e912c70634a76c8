#include "cli/until.h"

#include "files/dump.h"
#include "schema/json.h"

#include <jq.h>
#include <string.h>

// One world's dump as jq's values, kept from step to step so that only what changed is converted again.
typedef struct copy {
    jv sections[TDI_SECTION_COUNT];
    td_reader *reader;  // Its world owns it.
    uint64_t structure; // The world's, when the sections were last made whole.
    uint64_t seen;      // The world's clock at the last look.
} copy;

struct tdi_until {
    jq_state *jq;
    td_error complaint; // jq's first.
    tdi_writer json;
    uint32_t clients;
    copy copies[]; // The authoritative world's, then each client's.
};

// Takes `message`.
static bool fail_as_jq(td_error *error, jv message) {
    if (jv_get_kind(message) != JV_KIND_STRING) {
        message = jv_dump_string(message, 0);
    }
    const char *text = jv_string_value(message);
    const char *prefix = "jq: error: ";
    text += strncmp(text, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
    int length = (int)strlen(text);
    while (length > 0 && strchr(" \n", text[length - 1])) {
        length--;
    }
    td_fail(error, TD_BAD_DATA, "--until: %.*s", length, text);
    jv_free(message);
    return false;
}

static void keep_complaint(void *context, jv message) {
    td_error *complaint = context;
    fail_as_jq(complaint->status == TD_OK ? complaint : NULL, message);
}

static void print_debug(void *context, jv value) {
    (void)context;
    jv_dumpf(value, stderr, 0);
    (void)fputc('\n', stderr);
}

tdi_until *tdi_until_create(const char *filter, uint32_t clients, td_error *error) {
    tdi_until *until = tdi_alloc(&tdi_heap, sizeof *until + (clients + 1) * sizeof(copy));
    if (!until || !(until->jq = jq_init())) {
        tdi_free(&tdi_heap, until);
        tdi_out_of_memory(error);
        return NULL;
    }
    until->json.allocator = &tdi_heap;
    until->clients = clients;
    jq_set_error_cb(until->jq, keep_complaint, &until->complaint);
    // jq_init leaves these two unset, for `debug` and `input` to crash on.
    jq_set_debug_cb(until->jq, print_debug, NULL);
    jq_set_input_cb(until->jq, NULL, NULL);
    // jq asserts that these are set as soon as a filter imports a module.
    jq_set_attr(until->jq, jv_string("JQ_LIBRARY_PATH"), JV_ARRAY(jv_string(".")));
    jq_set_attr(until->jq, jv_string("JQ_ORIGIN"), jv_string("."));
    jq_set_attr(until->jq, jv_string("PROGRAM_ORIGIN"), jv_string("."));
    if (!jq_compile(until->jq, filter)) {
        td_fail(error, TD_BAD_DATA, "%s", until->complaint.message);
        tdi_until_destroy(until);
        return NULL;
    }
    return until;
}

void tdi_until_destroy(tdi_until *until) {
    if (!until) {
        return;
    }
    for (uint32_t i = 0; i <= until->clients; i++) {
        for (int section = 0; section < TDI_SECTION_COUNT; section++) {
            jv_free(until->copies[i].sections[section]);
        }
    }
    jq_teardown(&until->jq);
    tdi_writer_free(&until->json);
    tdi_free(&tdi_heap, until);
}

// Takes what was written to `json`, and leaves a failure there for the caller to find.
static jv take_json(tdi_writer *json) {
    jv value = json->failed ? jv_object() : jv_parse_sized((const char *)json->data, (int)json->size);
    json->size = 0;
    return value;
}

static void copy_trait(copy *c, tdi_writer *json, td_world *world, const tdi_store *store, td_entity entity) {
    tdi_dump_section section = tdi_dump_section_of(world, entity);
    jv *all = &c->sections[section];
    tdi_dump_trait(json, store, entity);
    jv name = jv_string(store->trait->name);
    if (section == TDI_SINGLETONS) {
        *all = jv_object_set(*all, name, take_json(json));
        return;
    }
    jv id = jv_string(tdi_id_of(entity).text);
    jv traits = jv_object_get(jv_copy(*all), jv_copy(id));
    *all = jv_object_set(*all, id, jv_object_set(traits, name, take_json(json)));
}

// Walks what changed since the last look, and copies it unless the sections were just made whole.
static void copy_changes(copy *c, tdi_writer *json, td_world *world, bool is_whole) {
    uint64_t since = c->seen;
    c->seen = tdi_look(world);
    td_reader_look(c->reader);
    for (uint32_t id = 0; id < world->schema->traits.count; id++) {
        const tdi_store *store = world->stores[id];
        if (!store || !store->trait->name || store->stamp <= since) {
            continue;
        }
        td_term terms[] = {{TD_MATCH_CHANGED, store->trait->declared, NULL},
                           {TD_MATCH_SINCE, NULL, c->reader}};
        td_walk walk;
        td_walk_begin(&walk, world, terms, TDI_COUNT(terms));
        for (td_entity entity; !is_whole && td_walk_next(&walk, &entity);) {
            copy_trait(c, json, world, store, entity);
        }
    }
}

static bool update(copy *c, tdi_writer *json, td_world *world, bool world_lasts) {
    bool is_whole = !c->reader || c->structure != world->structure;
    for (int section = 0; is_whole && section < TDI_SECTION_COUNT; section++) {
        tdi_dump(json, world, section, NULL, NULL);
        jv_free(c->sections[section]);
        c->sections[section] = take_json(json);
    }
    c->structure = world->structure;
    if (world_lasts && (c->reader || (c->reader = td_reader_create(world)))) {
        copy_changes(c, json, world, is_whole);
    }
    return !json->failed;
}

// Adds a world's sections to `*object`.
static bool add_world(tdi_until *until, tdi_run *run, uint32_t player, jv *object, td_error *error) {
    copy *c = &until->copies[player];
    td_world *world = tdi_run_world(run, player, error);
    if (!world || !(update(c, &until->json, world, !tdi_run_is_remote(run)) || tdi_out_of_memory(error))) {
        return false;
    }
    for (int section = 0; section < TDI_SECTION_COUNT; section++) {
        *object =
            jv_object_set(*object, jv_string(tdi_dump_section_name(section)), jv_copy(c->sections[section]));
    }
    return true;
}

static bool add_clients(tdi_until *until, tdi_run *run, jv *input, td_error *error) {
    jv clients = jv_array();
    bool ok = true;
    for (uint32_t player = 1; ok && player <= until->clients; player++) {
        td_client_stats stats = {0};
        ok = tdi_run_client_stats(run, player, &stats, error);
        jv client = JV_OBJECT(jv_string("player"), jv_number(player), jv_string("bytesIn"),
                              jv_number((double)stats.bytes_in), jv_string("corrections"),
                              jv_number((double)stats.corrections));
        ok = ok && add_world(until, run, player, &client, error);
        clients = jv_array_append(clients, client);
    }
    *input = jv_object_set(*input, jv_string("clients"), clients);
    return ok;
}

// Takes `input`.
static bool evaluate(jq_state *jq, jv input, bool *holds, td_error *error) {
    jq_start(jq, input, 0);
    jv output = jq_next(jq);
    while (jv_get_kind(output) == JV_KIND_NULL || jv_get_kind(output) == JV_KIND_FALSE) {
        output = jq_next(jq);
    }
    *holds = jv_is_valid(output);
    if (!*holds && jv_invalid_has_msg(jv_copy(output))) {
        return fail_as_jq(error, jv_invalid_get_msg(output));
    }
    jv_free(output);
    return true;
}

bool tdi_until_try(tdi_until *until, tdi_run *run, int64_t step, bool *holds, td_error *error) {
    jv input = JV_OBJECT(jv_string("step"), jv_number((double)step));
    if (!add_world(until, run, 0, &input, error) || !add_clients(until, run, &input, error)) {
        jv_free(input);
        return false;
    }
    return evaluate(until->jq, input, holds, error);
}
