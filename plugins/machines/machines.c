#include <string.h>
#include <tandem/plugins/machines.h>
#include <tandem/query.h>
#include <tandem/scene.h>

// ---- Paths

static uint32_t depth_of(const char *path) {
    uint32_t depth = *path != 0;
    for (; *path; path++) {
        depth += *path == '/';
    }
    return depth;
}

static bool is_within(const char *path, const char *state) {
    size_t length = strlen(state);
    return length && strncmp(path, state, length) == 0 && (!path[length] || path[length] == '/');
}

typedef struct state_name {
    char text[TD_MAX_STATE_PATH + 1];
} state_name;

// The state at `depth`, from 1, along a path.
static state_name state_along(const char *path, uint32_t depth) {
    state_name name = {{0}};
    for (size_t i = 0; i < TD_MAX_STATE_PATH && path[i] && (path[i] != '/' || --depth); i++) {
        name.text[i] = path[i];
    }
    return name;
}

static bool is_sound(const char *path) {
    size_t length = strlen(path);
    return length && length <= TD_MAX_STATE_PATH && depth_of(path) <= TD_MAX_STATE_DEPTH && path[0] != '/' &&
           path[length - 1] != '/' && !strstr(path, "//");
}

// Where entering `state` ends, or NULL if the machine has no such state.
static const char *innermost(const td_machine *machine, const char *state) {
    const char *found = NULL;
    for (uint32_t i = 0; i < machine->states.count; i++) {
        const char *path = machine->states.items[i];
        found = is_within(path, found ? found : state) && is_sound(path) ? path : found;
    }
    return found;
}

// ---- Mistakes. Each is reported as the machine is given or changed, and what has it is then passed over.

static bool fail(td_world *world, td_entity entity, const char *problem, const char *name) {
    const char *place = TD_GET(world, entity, td_place).path;
    return td_world_fail(world, TD_BAD_SCENE, "the machine of '%.100s' %s '%.127s'",
                         *place ? place : TD_GET(world, entity, td_prefab).name, problem, name);
}

static void check(td_world *world, td_entity entity, const td_machine *machine) {
    for (uint32_t i = 0; i < machine->states.count; i++) {
        if (!is_sound(machine->states.items[i])) {
            fail(world, entity, "needs each state to be 1 to 4 names joined by '/', in 127 bytes, unlike",
                 machine->states.items[i]);
        }
    }
    for (uint32_t i = 0; i < machine->transitions.count; i++) {
        const td_transition *transition = &machine->transitions.items[i];
        if (*transition->from && !innermost(machine, transition->from)) {
            fail(world, entity, "has a transition from a state that it does not list,", transition->from);
        } else if (!innermost(machine, transition->to)) {
            fail(world, entity, "has a transition to a state that it does not list,", transition->to);
        }
        td_holds(world, entity, transition->when);
    }
}

// ---- Moving

static td_step step_of(td_referee *referee) {
    td_world *world = td_referee_world(referee);
    return (td_step){world, td_world_step_number(world), 1.0F / TD_STEPS_PER_SECOND, referee};
}

// It leaves and enters again `from` and `to` themselves, so their times start afresh.
static void move(const td_step *step, td_entity entity, const td_machine *machine, const char *from,
                 const char *to) {
    td_machine_state state = TD_GET(step->world, entity, td_machine_state);
    const char *path = innermost(machine, to);
    uint32_t kept = 0;
    while (kept < state.since.count && kept + 1 < depth_of(to) && (!*from || kept + 1 < depth_of(from)) &&
           is_within(state.path, state_along(to, kept + 1).text)) {
        kept++;
    }
    for (uint32_t depth = depth_of(state.path); depth > kept; depth--) {
        state_name name = state_along(state.path, depth);
        TD_EMIT(step, TD_TO_ROOM, td_state_exited, .entity = entity, .state = name.text);
    }
    state.path = path;
    for (state.since.count = kept; state.since.count < depth_of(path); state.since.count++) {
        state_name name = state_along(path, state.since.count + 1);
        state.since.items[state.since.count] = step->number;
        TD_EMIT(step, TD_TO_ROOM, td_state_entered, .entity = entity, .state = name.text);
    }
    TD_PUT(step->world, entity, td_machine_state, state);
}

// A machine that is not in one of its innermost states has yet to start, or has been edited. Returns whether
// it is in one now.
static bool settle(const td_step *step, td_entity entity, const td_machine *machine) {
    td_machine_state state = TD_GET(step->world, entity, td_machine_state);
    const char *end = innermost(machine, state.path);
    if (end && strcmp(end, state.path) == 0 && state.since.count == depth_of(end)) {
        return true;
    }
    end = end || !machine->states.count ? end : innermost(machine, machine->states.items[0]);
    if (end) {
        move(step, entity, machine, "", end);
    }
    return end != NULL;
}

static bool is_open(const td_step *step, td_entity entity, const td_machine_state *state,
                    const td_transition *transition) {
    bool has_from = *transition->from;
    if (has_from ? !is_within(state->path, transition->from) : is_within(state->path, transition->to)) {
        return false;
    }
    int64_t since = state->since.items[(has_from ? depth_of(transition->from) : state->since.count) - 1];
    return since <= step->number - td_steps(transition->after) &&
           td_holds(step->world, entity, transition->when);
}

static bool take_transition(const td_step *step, td_entity entity, const td_machine *machine,
                            const char *event) {
    if (!settle(step, entity, machine)) {
        return false;
    }
    td_machine_state state = TD_GET(step->world, entity, td_machine_state);
    const td_transition *best = NULL;
    for (uint32_t i = 0; i < machine->transitions.count; i++) {
        const td_transition *transition = &machine->transitions.items[i];
        if (strcmp(transition->on, event) == 0 &&
            (!best || depth_of(transition->from) > depth_of(best->from)) &&
            is_open(step, entity, &state, transition) && innermost(machine, transition->to)) {
            best = transition;
        }
    }
    if (best) {
        move(step, entity, machine, best->from, best->to);
    }
    return best != NULL;
}

bool td_is_in_state(td_world *world, td_entity entity, const char *state) {
    return is_within(TD_GET(world, entity, td_machine_state).path, state);
}

bool td_machine_send(td_referee *referee, td_entity entity, const char *event) {
    td_step step = step_of(referee);
    td_machine machine = TD_GET(step.world, entity, td_machine);
    return *event && take_transition(&step, entity, &machine, event);
}

bool td_machine_go(td_referee *referee, td_entity entity, const char *state) {
    td_step step = step_of(referee);
    td_machine machine = TD_GET(step.world, entity, td_machine);
    if (!innermost(&machine, state)) {
        return TD_HAS(step.world, entity, td_machine) && fail(step.world, entity, "has no state", state);
    }
    move(&step, entity, &machine, "", state);
    return true;
}

static void runMachines(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_HAVING(td_machine_state), TD_WITHOUT(td_machine)) {
        TD_REMOVE(world, it.entity, td_machine_state);
    }
    TD_READ_EACH(world, it, TD_WITH(td_machine, machine), TD_CHANGED(td_machine)) {
        check(world, it.entity, machine);
    }
    TD_READ_EACH(world, it, TD_WITH(td_machine, machine)) {
        take_transition(step, it.entity, machine, "");
    }
}

TD_PLUGIN(
    td_machines_plugin, b, .name = "machines",
    .description = "State machines as data: nested states, with transitions on events, conditions and time.",
    .is_engine = true) {
    TD_BEHAVIOUR(b, td_machine,
                 .description =
                     "Is in one of its states, such as \"calm/rest\", and follows its transitions.",
                 .trust = TD_SERVER);
    TD_LIST_TRAIT(b, td_machine_state);
    TD_LIST_TRAIT(b, td_state_exited);
    TD_LIST_TRAIT(b, td_state_entered);
    TD_SYSTEM(b, TD_RULES, runMachines);
}
