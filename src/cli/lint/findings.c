#include "cli/lint/findings.h"

#include "cli/lint/hazards.h"
#include "cli/lint/reach.h"
#include "files/disk.h"
#include "step/game.h"

#include <stdlib.h>
#include <string.h>

typedef struct search {
    tdi_program *program;
    const tdi_reach *reach;
    tdi_findings *findings;
    bool failed;
} search;

static const char *keep(search *s, const char *text) {
    const char *copy = tdi_arena_text(&s->program->arena, text);
    s->failed |= !copy;
    return copy;
}

static const tdi_use *way_to(const search *s, uint32_t symbol) {
    uint32_t through = s->reach[symbol].through;
    return through == TDI_ABSENT ? NULL : &s->program->uses.items[through];
}

// `user` is the symbol in which the fault lies, or TDI_ABSENT.
static void add(search *s, tdi_finding finding, uint32_t user) {
    while (user != TDI_ABSENT && finding.path_length < TDI_MAX_PATH_SHOWN) {
        const tdi_use *way = way_to(s, user);
        if (way && finding.source.file && finding.source.file[0] == '/') {
            // It is in an installed header, such as <tgmath.h>, so the place to mend is the caller's.
            finding.source = way->source;
        } else {
            memmove((void *)(finding.path + 1), (void *)finding.path,
                    finding.path_length++ * sizeof *finding.path);
            finding.path[0] = s->program->symbols.items[user].name;
        }
        user = way ? way->user : TDI_ABSENT;
    }
    finding.source.file = finding.source.file ? finding.source.file : "src";
    s->failed |= !TDI_PUSH(&tdi_heap, s->findings, finding);
}

static void check_use(search *s, const tdi_use *use) {
    const tdi_symbol *used = &s->program->symbols.items[use->used];
    bool is_simulation = s->reach[use->user].by_simulation;
    char name[64];
    const tdi_hazard *hazard = is_simulation && !used->is_defined ? tdi_hazard_of(used->name, name) : NULL;
    if (hazard) {
        add(s,
            (tdi_finding){use->source, hazard->rule, keep(s, name), hazard->fault,
                          .instead = hazard->instead},
            use->user);
    } else if (!is_simulation && strcmp(used->name, TDI_REFEREE) == 0) {
        add(s,
            (tdi_finding){use->source, "trust", TDI_REFEREE,
                          "is always NULL in a Client system or a callback, which decide nothing",
                          .instead =
                              "decide in a Server system, and ask it with an event that is TD_FROM_CLIENTS"},
            use->user);
    }
}

// A static that is only ever read is a constant in all but name. One without a source is the compiler's own.
static void check_variable(search *s, uint32_t index) {
    const tdi_symbol *variable = &s->program->symbols.items[index];
    if (!variable->is_mutable || !s->reach[index].by_simulation || !variable->source.file ||
        (variable->is_static && !variable->may_be_written)) {
        return;
    }
    const char *dot = strchr(variable->name, '.');
    const char *name = dot ? dot + 1 : variable->name;
    tdi_finding finding = {
        .source = variable->source,
        .rule = "global",
        .subject = keep(s, tdi_path_of("%.*s", (int)strcspn(name, "."), name).text),
        .fault = variable->is_thread_local
                     ? "is a mutable thread-local, which snapshots and replays do not hold"
                 : dot ? "is a mutable static, which all rooms share and snapshots and replays do not hold"
                       : "is a mutable global, which all rooms share and snapshots and replays do not hold",
        .instead = "keep it in a trait, on TD_ROOT if there is one for the world, or make it const",
    };
    for (uint32_t i = 0; i < s->program->uses.count; i++) {
        const tdi_use *use = &s->program->uses.items[i];
        if (use->used == index && s->reach[use->user].by_simulation) {
            finding.use = use->source;
            add(s, finding, use->user);
            return;
        }
    }
    add(s, finding, TDI_ABSENT);
}

// gcc evaluates a call's arguments from the right, and clang, which builds the page, from the left.
static void check_order(search *s) {
    const tdi_program *program = s->program;
    const char **drawers = tdi_alloc(&tdi_heap, (program->operations.count + 1) * sizeof *drawers);
    s->failed |= !drawers;
    for (uint32_t i = 0; drawers && i < program->operations.count; i++) {
        const tdi_operation *operation = &program->operations.items[i];
        const char *left = operation->left == TDI_ABSENT ? NULL : drawers[operation->left];
        const char *right = operation->right == TDI_ABSENT ? NULL : drawers[operation->right];
        drawers[i] = left ? left : right;
        if (!drawers[i] && operation->callee != TDI_ABSENT && s->reach[operation->callee].draws) {
            drawers[i] = program->symbols.items[operation->callee].name;
        }
        if (left && right && !operation->is_ordered && s->reach[operation->user].by_simulation) {
            add(s,
                (tdi_finding){operation->source, "order", left,
                              "draws beside another random number, and compilers differ on which comes first",
                              .instead = "draw each number in a statement of its own"},
                operation->user);
        }
    }
    tdi_free(&tdi_heap, (void *)drawers);
}

static td_side trust_of(const tdi_program *program, const td_game *game, const char *type) {
    for (uint32_t i = 0; game && i < game->behaviours.count; i++) {
        if (strcmp(game->behaviours.items[i].def.trait->type_name, type) == 0) {
            return game->behaviours.items[i].def.trust;
        }
    }
    for (uint32_t i = 0; i < program->behaviours.count; i++) {
        if (strcmp(program->behaviours.items[i].type, type) == 0) {
            return program->behaviours.items[i].trust;
        }
    }
    return TD_USUAL_SIDE;
}

static void check_callback(search *s, const tdi_listing *listing, td_side trust) {
    if (listing->has_callback && (trust == TD_SERVER || trust == TD_BOTH)) {
        add(s,
            (tdi_finding){listing->source, "callback", listing->type,
                          trust == TD_SERVER ? "is a Server behaviour, so it cannot carry a callback"
                                             : "is a Both behaviour, so it cannot carry a callback",
                          .instead = "have its system write a trait or emit an event, and act on that"},
            TDI_ABSENT);
    }
}

static int by_place(const void *first, const void *second) {
    const tdi_finding *a = first;
    const tdi_finding *b = second;
    int order = strcmp(a->source.file, b->source.file);
    order = order ? order : a->source.line - b->source.line;
    return order ? order : strcmp(a->subject, b->subject);
}

// A header's code is met once for each file that includes it.
static void sort_and_merge(tdi_findings *findings) {
    qsort(findings->items, findings->count, sizeof *findings->items, by_place);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < findings->count; i++) {
        if (by_place(&findings->items[kept - 1], &findings->items[i]) != 0) {
            findings->items[kept++] = findings->items[i];
        }
    }
    findings->count = kept;
}

bool tdi_find_faults(tdi_program *program, const td_game *game, tdi_findings *findings) {
    search s = {program, tdi_find_reach(program), findings, false};
    if (!s.reach) {
        return false;
    }
    for (uint32_t i = 0; i < program->uses.count; i++) {
        check_use(&s, &program->uses.items[i]);
    }
    for (uint32_t i = 0; i < program->symbols.count; i++) {
        check_variable(&s, i);
    }
    check_order(&s);
    for (uint32_t i = 0; i < program->behaviours.count; i++) {
        check_callback(&s, &program->behaviours.items[i], program->behaviours.items[i].trust);
    }
    for (uint32_t i = 0; i < program->listeners.count; i++) {
        const tdi_listing *listener = &program->listeners.items[i];
        check_callback(&s, listener, trust_of(program, game, listener->type));
    }
    if (!s.failed && findings->count > 0) {
        sort_and_merge(findings);
    }
    return !s.failed;
}
