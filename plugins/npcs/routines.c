#include "parts.h"

#include <math.h>
#include <string.h>

// How far a routine has come, and the machine's state that it is for.
TD_TRAIT(tdi_routine_progress, "routineProgress", TD_SERVER_ONLY, TD_U32(task, 0), TD_I64(steps, 0),
         TD_BOOL(isWalking, false), TD_STRING(state, ""), TD_I64(since, 0));

// Radians a second.
static const float TURN_SPEED = 8;
// Metres from its goal at which a walk has ended.
static const float ARRIVAL = 0.02F;

static td_vec3 way_to(td_world *world, td_entity entity, td_vec3 point) {
    return td_v3_sub(point, TD_GET(world, entity, td_transform).position);
}

static void turn(const td_step *step, td_entity entity, td_vec3 way) {
    td_quat rotation = TD_GET(step->world, entity, td_transform).rotation;
    TD_SET(step->world, entity, td_transform,
           .rotation = td_quat_turn_toward(rotation, way, TURN_SPEED * step->dt));
}

static void set_pace(td_world *world, td_entity walker, td_vec3 level) {
    TD_SET(world, walker, td_velocity,
           .linear = {level.x, TD_GET(world, walker, td_velocity).linear.y, level.z});
}

// Returns whether it has arrived.
static bool walk(const td_step *step, td_entity entity, td_vec3 goal, float speed,
                 tdi_routine_progress *progress) {
    td_world *world = step->world;
    bool is_walker = TD_HAS(world, entity, td_body);
    td_vec3 way = way_to(world, entity, goal);
    way.y = is_walker ? 0 : way.y;
    float distance = td_v3_length(way);
    if (distance <= ARRIVAL) {
        return true;
    }
    td_vec3 stride = td_v3_scale(way, fminf(speed * step->dt / distance, 1));
    turn(step, entity, way);
    if (is_walker) {
        set_pace(world, entity, td_v3_scale(stride, 1 / step->dt));
        progress->isWalking = true;
    } else {
        TD_SET(world, entity, td_transform,
               .position = td_v3_add(TD_GET(world, entity, td_transform).position, stride));
    }
    return false;
}

// Does a step of the task, and returns whether that ends it.
static bool work(const td_step *step, td_entity entity, const td_routine *routine, const td_task *task,
                 tdi_routine_progress *progress) {
    progress->steps += progress->steps < INT64_MAX;
    bool is_time_up = progress->steps >= td_steps(task->seconds);
    if (task->kind == TD_TASK_WALK) {
        return walk(step, entity, task->to, routine->speed, progress) || (is_time_up && task->seconds > 0);
    }
    if (task->kind == TD_TASK_FACE) {
        turn(step, entity, way_to(step->world, entity, task->to));
        return is_time_up && progress->steps > td_steps(TD_PI / TURN_SPEED);
    }
    return is_time_up;
}

// The first from `index` on that is for the machine's state, or the count.
static uint32_t next_task(td_world *world, td_entity entity, const td_routine *routine, uint32_t index) {
    while (index < routine->tasks.count && *routine->tasks.items[index].state &&
           !td_is_in_state(world, entity, routine->tasks.items[index].state)) {
        index++;
    }
    return index < routine->tasks.count ? index : routine->tasks.count;
}

static void follow_machine(td_world *world, td_entity entity, tdi_routine_progress *progress) {
    td_machine_state state = TD_GET(world, entity, td_machine_state);
    int64_t since = state.since.count ? state.since.items[state.since.count - 1] : 0;
    if (since != progress->since || strcmp(state.path, progress->state) != 0) {
        *progress = (tdi_routine_progress){.state = state.path, .since = since};
    }
}

// Returns the task that it worked on, if any.
static const td_task *go_on(const td_step *step, td_entity entity, const td_routine *routine,
                            tdi_routine_progress *progress) {
    td_world *world = step->world;
    td_entity talker = TD_GET(world, tdi_find_talker(world, entity), td_player).body;
    if (TD_HAS(world, entity, td_fallen)) {
        return NULL;
    }
    if (!td_is_none(talker)) {
        turn(step, entity, way_to(world, entity, TD_GET(world, talker, td_transform).position));
        return NULL;
    }
    follow_machine(world, entity, progress);
    uint32_t index = next_task(world, entity, routine, progress->task), count = routine->tasks.count;
    const td_task *task = index < count ? &routine->tasks.items[index] : NULL;
    progress->task = task ? index : 0;
    if (task && work(step, entity, routine, task, progress)) {
        progress->steps = 0;
        progress->task = next_task(world, entity, routine, index + 1);
        if (progress->task == count) {
            progress->task = 0;
            td_machine_send(step->referee, entity, "done");
        }
    }
    return task;
}

static bool has_state(const td_machine *machine, const char *state) {
    size_t length = strlen(state);
    for (uint32_t i = 0; i < machine->states.count; i++) {
        const char *path = machine->states.items[i];
        if (strncmp(path, state, length) == 0 && (!path[length] || path[length] == '/')) {
            return true;
        }
    }
    return false;
}

static void check(td_world *world, td_entity entity, const td_routine *routine) {
    td_machine machine = TD_GET(world, entity, td_machine);
    for (uint32_t i = 0; i < routine->tasks.count; i++) {
        const char *state = routine->tasks.items[i].state;
        if (*state && !has_state(&machine, state)) {
            td_world_fail(
                world, TD_BAD_SCENE,
                "the routine of '%.100s' has a task for the state '%.127s', which its machine does not list",
                TD_GET(world, entity, td_place).path, state);
        }
    }
}

static void runRoutines(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_WITH(td_routine, routine), TD_CHANGED(td_routine)) {
        check(world, it.entity, routine);
    }
    // A walker is stopped only if the routine had it walking, so that other behaviours may move it meanwhile.
    TD_UPDATE_EACH(world, it, TD_WITH(tdi_routine_progress, progress)) {
        if (progress->isWalking) {
            set_pace(world, it.entity, td_v3(0, 0, 0));
            progress->isWalking = false;
        }
        if (!TD_HAS(world, it.entity, td_routine)) {
            TD_REMOVE(world, it.entity, tdi_routine_progress);
            TD_REMOVE(world, it.entity, td_saying);
        }
    }
    TD_READ_EACH(world, it, TD_WITH(td_routine, routine), TD_HAVING(td_transform)) {
        tdi_routine_progress progress = TD_GET(world, it.entity, tdi_routine_progress);
        const td_task *task = go_on(step, it.entity, routine, &progress);
        TD_PUT(world, it.entity, tdi_routine_progress, progress);
        if (task && task->kind == TD_TASK_SAY) {
            TD_SET(world, it.entity, td_saying, .text = task->text, .height = routine->height);
        } else {
            TD_REMOVE(world, it.entity, td_saying);
        }
    }
}

static void draw_saying(td_view *v) {
    td_saying saying = TD_READ(v, td_saying);
    TD_DRAW(v, td_bubble, .text = saying.text, .position = {0, saying.height, 0});
}

void tdi_list_routines(td_builder *b) {
    TD_BEHAVIOUR(b, td_routine,
                 .description =
                     "Walks, waits, says and faces in turn, by the state of its machine if it has one.",
                 .trust = TD_SERVER);
    TD_LIST_TRAIT(b, tdi_routine_progress);
    TD_VIEW(b, td_saying, draw_saying);
    TD_SYSTEM(b, TD_MOTION, runRoutines);
}
