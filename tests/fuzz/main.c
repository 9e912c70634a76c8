// libFuzzer's entry points: `fuzzer --target=NAME [libFuzzer's flags]`.
#include "fuzz/mutate.h"
#include "fuzz/target.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const target *const TARGETS[] = {&room_target,  &client_target, &replay_target,   &save_target,
                                        &scene_target, &map_target,    &manifest_target, &rest_target};

static const target *chosen;
static TDI_ARRAY(script) seeds;
static uint64_t accepted;

// NOLINTBEGIN(bugprone-reserved-identifier): ASan looks for this name. These make it quicker
TD_API const char *__asan_default_options(void);
const char *__asan_default_options(void) {
    return "malloc_context_size=8:quarantine_size_mb=32:detect_stack_use_after_return=0";
}
// NOLINTEND(bugprone-reserved-identifier)

// ---- Starting

static void learn_words(void) {
    for (size_t i = 0; i < TDI_COUNT(FAIR_FILES); i++) {
        td_error error;
        cJSON *document = tdi_document_read(fair_path(FAIR_FILES[i]).text, &error);
        require(document, &error);
        learn_from(document);
    }
}

// A seed that was refused would leave the fuzzer nothing to find.
static void sow(void) {
    for (script seed = {0}; chosen->seed(&seed, seeds.count); seed = (script){0}) {
        td_error error = {0};
        require(chosen->play(&seed, &error) || tdi_error_prefix(&error, "seed %u is refused: ", seeds.count),
                &error);
        require_that(TDI_PUSH(&tdi_heap, &seeds, seed), "out of memory");
    }
}

static void report(void) {
    (void)fprintf(stderr, "stat::accepted_units: %llu\n", (unsigned long long)accepted);
}

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    for (int i = 1; i < *count; i++) {
        for (size_t t = 0; t < TDI_COUNT(TARGETS); t++) {
            bool is_named = strcmp((*arguments)[i], tdi_path_of("--target=%s", TARGETS[t]->name).text) == 0;
            chosen = is_named ? TARGETS[t] : chosen;
        }
    }
    require_that(chosen, "give --target=room, client, replay, save, scene, map, manifest or rest");
    learn_words();
    fair_content();
    sow();
    return atexit(report);
}

// ---- Mutating

// A large cue has more that can be wrong.
static uint32_t choose_cue(const script *cues) {
    uint32_t choice = 0, total = 0;
    for (uint32_t i = 0; i < cues->count; i++) {
        uint32_t weight = 1 + 2 * (uint32_t)sqrt((double)cues->items[i].body.size);
        total += weight;
        choice = below(total) < weight ? i : choice;
    }
    return choice;
}

static void mutate_body(script *cues, uint32_t at) {
    tdi_writer body = {.allocator = &tdi_heap};
    cue old = cues->items[at];
    tdi_put(&body, old.body.data, old.body.size);
    if (one_in(12) || !mutate_json(&body)) {
        mutate_bytes(&body);
    }
    remove_cue(cues, at);
    insert_cue(cues, at, (cue){old.kind, tdi_written(&body)});
    tdi_writer_free(&body);
}

// Returns the last cue that it touched.
static uint32_t insert_inventions(script *cues) {
    script invented = {0};
    for (uint32_t left = 1 + below(4); left; left--) {
        chosen->invent(&invented);
    }
    uint32_t at = 1 + below(cues->count);
    for (uint32_t i = 0; i < invented.count; i++) {
        insert_cue(cues, at++, invented.items[i]);
    }
    free_script(&invented);
    return at;
}

static uint32_t mutate_script(script *cues) {
    if (chosen->invent && below(5) < 2) {
        return insert_inventions(cues);
    }
    uint32_t at = choose_cue(cues);
    const script *other = &seeds.items[below(seeds.count)];
    switch (below(chosen->is_timed ? 24 : 60)) {
    case 0:
        remove_cue(cues, at);
        break;
    case 1:
        insert_cue(cues, below(cues->count + 1), cues->items[at]);
        break;
    case 2:
        insert_cue(cues, at, other->items[below(other->count)]);
        break;
    case 3:
        cues->items[at].kind = (uint8_t)below(16);
        break;
    default:
        mutate_body(cues, at);
    }
    return at;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    seed_dice(seed);
    // Most damage is refused, so mutations that only piled up would soon reach nothing.
    script cues = one_in(4) ? (script){0} : read_script((td_bytes){data, size});
    if (!cues.count && chosen->improvise && one_in(2)) {
        chosen->improvise(&cues);
    } else {
        const script *start = cues.count ? &(script){0} : &seeds.items[below(seeds.count)];
        for (uint32_t i = 0; i < start->count; i++) {
            insert_cue(&cues, i, start->items[i]);
        }
        uint32_t kept = mutate_script(&cues) + 8;
        // A short script is quicker, and most faults show soon.
        for (bool is_cut = chosen->is_timed && one_in(2); is_cut && cues.count > kept;) {
            remove_cue(&cues, cues.count - 1);
        }
    }
    tdi_writer bytes = {.allocator = &tdi_heap};
    write_script(&bytes, &cues);
    size = bytes.size < most ? bytes.size : most;
    memcpy(data, tdi_written_text(&bytes), size);
    tdi_writer_free(&bytes);
    free_script(&cues);
    return size;
}

// ---- Playing

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    script cues = read_script((td_bytes){data, size});
    td_error refusal = {0};
    bool is_accepted = chosen->play(&cues, &refusal);
    require_that(is_accepted || (refusal.status != TD_OK && *refusal.message), "it is refused with no cause");
    require(is_accepted || refusal.status != TD_OUT_OF_MEMORY, &refusal);
    accepted += is_accepted;
    free_script(&cues);
    return 0;
}
