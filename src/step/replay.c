// Playing a recording.
#include "base/error.h"
#include "schema/named.h"
#include "schema/record.h"
#include "step/recording.h"

#include <inttypes.h>
#include <tandem/replay.h>
#include <tandem/snapshot.h>

// Snapshots are kept at even intervals. When there are too many, every other one goes.
enum { FIRST_INTERVAL = 300, MOST_CHECKPOINTS = 32 };

struct td_replay {
    td_allocator allocator;
    td_replay_info info;
    td_world *world;
    TDI_ARRAY(tdi_frame) frames; // Frame i is step `first_step + 1 + i`.
    bool is_damaged;             // After the last frame.
    td_snapshot *checkpoints[MOST_CHECKPOINTS];
    uint32_t checkpoint_count;
    int64_t interval;
};

// A frame whose step has been seen before comes from a world that was rewound, and replaces what followed.
static bool index_frames(td_replay *replay, tdi_cursor *cursor) {
    tdi_frame frame;
    tdi_frame_status status;
    while ((status = tdi_take_frame(cursor, &frame)) == TDI_FRAME_READ) {
        int64_t i = frame.step - replay->info.first_step - 1;
        if (i < 0 || i > replay->frames.count) {
            status = TDI_FRAME_DAMAGED;
            break;
        }
        replay->frames.count = (uint32_t)i;
        if (!TDI_PUSH(&replay->allocator, &replay->frames, frame)) {
            return false;
        }
    }
    replay->info.last_step = replay->info.first_step + replay->frames.count;
    replay->info.is_cut_off = status == TDI_FRAME_CUT;
    replay->is_damaged = status == TDI_FRAME_DAMAGED;
    return true;
}

static td_world *first_world(const td_game *game, const tdi_recording_header *header, td_error *error) {
    td_world_def *def = TD_WORLD_DEF(.game = game, .scene = *header->scene ? header->scene : NULL,
                                     .content = header->content, .seed = header->seed, .role = header->role,
                                     .local_player = header->local_player, .allocator = game->def.allocator);
    const tdi_trait *props = tdi_schema_trait(&game->schema, header->props_trait);
    if (!props) {
        return tdi_world_resume(def, header->image, error);
    }
    TDI_RECORD(record, props->declared);
    tdi_cursor cursor = tdi_cursor_over(header->props);
    tdi_take_named(&cursor, props->declared, record, NULL);
    def->scene_props = (td_props){.trait = props->declared, .record = record};
    return tdi_world_resume(def, header->image, error);
}

static bool start(td_replay *replay, const td_game *game, td_bytes recording, uint32_t watcher,
                  td_error *error) {
    tdi_cursor cursor = tdi_cursor_over(recording);
    tdi_recording_header header;
    if (!tdi_take_recording_header(&cursor, &header, error)) {
        return false;
    }
    replay->info = (td_replay_info){
        .engine_build = header.engine_build,
        .game_build = header.game_build,
        .is_other_build = strcmp(header.engine_build, td_build()) != 0 ||
                          strcmp(header.game_build, game->def.build_id) != 0,
        .first_step = header.first_step,
    };
    if (!index_frames(replay, &cursor)) {
        return tdi_out_of_memory(error);
    }
    if (header.role == TD_ROLE_ROOM) {
        header.local_player = watcher;
    }
    replay->world = first_world(game, &header, error);
    if (!replay->world) {
        return tdi_error_prefix(error, "the recording's world cannot be made with this game: ");
    }
    if (td_world_step_number(replay->world) != header.first_step) {
        return td_fail(error, TD_BAD_DATA, "the recording's header is damaged");
    }
    tdi_runtime_of(replay->world)->skips_client_systems = !watcher;
    replay->interval = FIRST_INTERVAL;
    replay->checkpoints[0] = td_snapshot_create(replay->world, error);
    replay->checkpoint_count = 1;
    return replay->checkpoints[0] != NULL;
}

td_replay *tdi_replay_watch(const td_game *game, td_bytes recording, uint32_t watcher, td_error *error) {
    td_replay *replay = tdi_alloc(&game->def.allocator, sizeof *replay);
    if (!replay) {
        tdi_out_of_memory(error);
        return NULL;
    }
    replay->allocator = game->def.allocator;
    if (!start(replay, game, recording, watcher, error)) {
        td_replay_close(replay);
        return NULL;
    }
    return replay;
}

td_replay *td_replay_open(const td_game *game, td_bytes recording, td_error *error) {
    return tdi_replay_watch(game, recording, 0, error);
}

void td_replay_close(td_replay *replay) {
    if (replay) {
        td_allocator allocator = replay->allocator;
        td_world_destroy(replay->world);
        TDI_FREE_ARRAY(&allocator, &replay->frames);
        tdi_free(&allocator, replay);
    }
}

const td_replay_info *td_replay_about(const td_replay *replay) {
    return &replay->info;
}

td_world *td_replay_world(td_replay *replay) {
    return replay->world;
}

static int64_t steps_played(const td_replay *replay) {
    return td_world_step_number(replay->world) - replay->info.first_step;
}

// A checkpoint that cannot be afforded only makes seeking slower.
static void keep_checkpoint(td_replay *replay) {
    if (steps_played(replay) != replay->checkpoint_count * replay->interval) {
        return;
    }
    if (replay->checkpoint_count == MOST_CHECKPOINTS) {
        for (size_t i = 0; i < MOST_CHECKPOINTS / 2; i++) {
            td_snapshot_destroy(replay->checkpoints[2 * i + 1]);
            replay->checkpoints[i] = replay->checkpoints[2 * i];
        }
        replay->checkpoint_count /= 2;
        replay->interval *= 2;
    }
    replay->checkpoints[replay->checkpoint_count] = td_snapshot_create(replay->world, NULL);
    replay->checkpoint_count += replay->checkpoints[replay->checkpoint_count] != NULL;
}

static td_replay_status past_the_end(const td_replay *replay, td_error *error) {
    if (replay->is_damaged) {
        td_fail(error, TD_BAD_DATA, "the recording is damaged after step %" PRId64, replay->info.last_step);
    }
    return replay->is_damaged ? TD_REPLAY_FAILED : TD_REPLAY_ENDED;
}

// Queues the next step's commands. Those that an image brought along are among them.
static td_replay_status cue(td_replay *replay, td_error *error) {
    if (steps_played(replay) >= replay->frames.count) {
        return past_the_end(replay, error);
    }
    tdi_writer *commands = &tdi_runtime_of(replay->world)->commands;
    td_bytes recorded = replay->frames.items[steps_played(replay)].commands;
    tdi_writer_clear(commands);
    tdi_put(commands, recorded.data, recorded.size);
    return !commands->failed || tdi_out_of_memory(error) ? TD_REPLAY_PLAYED : TD_REPLAY_FAILED;
}

// Any other error of a step was also an error in the recorded run, or shows in the hash.
static bool is_fatal(const td_error *fault, td_error *error) {
    return fault->status == TD_OUT_OF_MEMORY && !tdi_error_pass(error, fault);
}

td_replay_status td_replay_step(td_replay *replay, td_error *error) {
    td_replay_status status = cue(replay, error);
    td_error fault;
    if (status != TD_REPLAY_PLAYED || (!td_world_step(replay->world, &fault) && is_fatal(&fault, error))) {
        return status == TD_REPLAY_PLAYED ? TD_REPLAY_FAILED : status;
    }
    keep_checkpoint(replay);
    const tdi_frame *frame = &replay->frames.items[steps_played(replay) - 1];
    uint64_t hash = td_world_hash(replay->world);
    if (hash == frame->hash) {
        return TD_REPLAY_PLAYED;
    }
    td_fail(error, TD_BAD_DATA,
            "the hashes part on step %" PRId64 ": %016" PRIx64
            " was recorded, and this run gives %016" PRIx64,
            frame->step, frame->hash, hash);
    if (replay->info.is_other_build) {
        tdi_error_append(
            error,
            ". Another build made the recording (engine %.64s, game %.64s; this is engine %s, game %s)",
            replay->info.engine_build, replay->info.game_build, td_build(),
            tdi_runtime_of(replay->world)->game->def.build_id);
    }
    return TD_REPLAY_PARTED;
}

td_replay_status td_replay_seek(td_replay *replay, int64_t step, td_error *error) {
    if (step < replay->info.first_step || step > replay->info.last_step) {
        return step < replay->info.first_step ? TD_REPLAY_ENDED : past_the_end(replay, error);
    }
    int64_t target = step - replay->info.first_step;
    int64_t nearest = target / replay->interval < replay->checkpoint_count ? target / replay->interval
                                                                           : replay->checkpoint_count - 1;
    bool is_on_the_way = steps_played(replay) <= target && steps_played(replay) >= nearest * replay->interval;
    if (!is_on_the_way && !td_snapshot_restore(replay->checkpoints[nearest], error)) {
        return TD_REPLAY_FAILED;
    }
    td_replay_status status = TD_REPLAY_PLAYED;
    while (status == TD_REPLAY_PLAYED && steps_played(replay) < target) {
        status = td_replay_step(replay, error);
    }
    return status;
}

bool td_replay_compare(td_replay *a, td_replay *b, td_difference *difference, td_error *error) {
    *difference = (td_difference){0};
    while (!difference->found) {
        td_replay_status status = cue(a, error);
        status = status == TD_REPLAY_PLAYED ? cue(b, error) : status;
        if (status != TD_REPLAY_PLAYED) {
            return status == TD_REPLAY_ENDED;
        }
        td_error fault;
        if (!td_step_together(a->world, b->world, difference, &fault) && is_fatal(&fault, error)) {
            return false;
        }
    }
    return true;
}
