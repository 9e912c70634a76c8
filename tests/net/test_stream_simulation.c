// Random play on bad lines. Every third seed is played again, with other secrets in the room.
// TANDEM_SEEDS=N plays N seeds, and TANDEM_FIRST_SEED names the first.
#include "support/stream.h"

#include "net/host_state.h"
#include "step/runtime.h"
#include "support/play.h"

#define POOL 150
#define RADIUS 2
#define TIGHT_BUDGET 600 // Bytes a second.

// The last link's player alone is told secrets. Their line is perfect and they do nothing, so what they
// learn cannot come back to the others.
#define CONFIDANT (STREAM_LINKS - 1)

TD_TRAIT(Cipher, "cipher", TD_SERVER_ONLY, TD_U32(code, 0), TD_STRING(note, ""));
TD_TRAIT(Dial, "dial", TD_U32(setting, 0, TD_CLIENT_WRITABLE));
TD_TRAIT(Urge, "urge", TD_LOCAL, TD_REF(dial),
         TD_U32(setting, 0)); // On a client's root: it is to propose this.

typedef struct match {
    stream *s;
    td_entity pool[POOL]; // Alive or not.
    td_entity vault;      // The confidant's.
    uint64_t secrets;     // A stream of its own.
    uint32_t chimes;
} match;

static uint64_t running_seed;

static uint32_t below(match *p, uint32_t bound) {
    return td_random_below(p->s->room, bound);
}

static float any_float(match *p) {
    return td_random_between(p->s->room, -3, 3);
}

static td_entity any_entity(match *p) {
    // Half of the picks fall on a few entities, so that changes pile up on one between two sends.
    return p->pool[below(p, below(p, 2) ? POOL : 6)];
}

static uint32_t any_player(match *p) {
    const tdi_link *link = &p->s->links[below(p, CONFIDANT)];
    return link->peer ? tdi_peer_player(link->peer) : 0;
}

static const char *any_text(match *p) {
    static char long_text[30000];
    memset(long_text, 'x', sizeof long_text - 1);
    bool is_short = below(p, 200) || p->s->host->source.settings.bytes_per_second == TIGHT_BUDGET;
    return is_short ? long_text + sizeof long_text - 1 - below(p, 5) : long_text;
}

static void write_something(match *p, td_entity e) {
    td_world *room = p->s->room;
    uint32_t n = below(p, 3);
    float x = any_float(p);
    const char *text = any_text(p);
    td_entity other = any_entity(p);
    const td_props writes[] = {
        TD_PROPS(td_transform, .position = {x, 0, 1}),
        TD_PROPS(td_transform, .rotation = td_quat_from_yaw(x)),
        TD_PROPS(Score, .points = 6 + n),
        TD_PROPS(Score, .total = n),
        TD_PROPS(Medley, .coarse = x, .mood = n),
        TD_PROPS(Medley, .text = text, .target = other),
        TD_PROPS(Medley, .route = {n, {{{x, x, 0}, "sign", other}}}, .weights = {0, x, 0}),
        TD_PROPS(Wide100, .g3 = n, .a00 = n),
        TD_PROPS(Purse, .coins = n),
        TD_PROPS(Purse, .note = text),
        TD_PROPS(Stance, .height = n),
        TD_PROPS(Stance, .rank = n),
        TD_PROPS(Dial, .setting = n),
        TD_PROPS(Plan, .goal = n),
        TD_PROPS(Glint, .phase = n),
        TD_PROPS(Unnamed, .value = n),
        TD_PROPS(td_interest, .always = n == 0, .priority = (float)(1 + 5 * n)),
    };
    td_props write = writes[below(p, TDI_COUNT(writes))];
    if (below(p, 6)) {
        td_set(room, e, write);
    } else {
        td_remove(room, e, write.trait);
    }
}

static void change_the_room(match *p) {
    td_world *room = p->s->room;
    td_entity e = any_entity(p);
    uint32_t choice = below(p, 20), player = any_player(p);
    if (choice < 4) {
        td_entity *place = &p->pool[below(p, choice ? POOL : 6)];
        td_destroy(room, *place);
        *place = td_spawn(room);
    } else if (choice == 4) {
        td_destroy(room, e);
    } else if (choice < 7) {
        TD_SET(room, e, td_authority, .mode = player ? TD_AUTHORITY_CLIENT : TD_AUTHORITY_SERVER,
               .owner = player);
    } else if (choice == 7 && player) {
        td_give_control(&tdi_runtime_of(room)->referee, player, e);
    } else if (choice == 8) {
        TD_ADD(room, e, Dial);
        TD_PUT(room, e, td_authority, (td_authority){.mode = TD_AUTHORITY_SHARED});
    } else if (choice == 9 && !TD_HAS(room, TD_ROOT, Order)) {
        TD_SET(room, TD_ROOT, Order, .serial = ++p->chimes);
    } else {
        write_something(p, e);
    }
}

// Some entities keep moving, so that forecasts are in use whenever anything else happens.
static void drift(match *p) {
    td_world *room = p->s->room;
    for (int i = 0; i < 20; i++) {
        td_transform at = TD_GET(room, p->pool[i], td_transform);
        if (td_simulates(room, p->pool[i]) && (td_world_step_number(room) / 16 + i) % 4) {
            TD_SET(room, p->pool[i], td_transform,
                   .position = td_v3_add(at.position, td_v3(0.002f * (i - 10), 0, 0)),
                   .rotation = td_quat_mul(at.rotation, td_quat_from_yaw(0.02f * (i % 3))));
        }
    }
}

static void change_a_secret(match *p) {
    td_world *room = p->s->room;
    td_entity anyones = p->pool[roll(&p->secrets, POOL)];
    uint32_t code = roll(&p->secrets, 1 << 20);
    const char *note = &"a secret"[code % 8];
    switch (roll(&p->secrets, 8)) {
    case 0:
        TD_SET(room, anyones, Cipher, .code = code, .note = note);
        break;
    case 1:
        TD_REMOVE(room, anyones, Cipher);
        break;
    case 2:
        TD_SET(room, p->vault, Purse, .coins = code, .note = note);
        break;
    case 3:
        TD_REMOVE(room, p->vault, Purse);
        break;
    default:
        break;
    }
}

static void reconnect(match *p, int i, bool renews_client) {
    assert_true(tdi_link_reconnect(&p->s->links[i], renews_client, NULL));
}

static void act(match *p, int i, td_world *client) {
    td_entity e = any_entity(p);
    uint32_t value = below(p, 13); // Sometimes out of a Stance's range.
    p->s->inputs[i].moveX = any_float(p);
    if (td_simulates(client, e) && TD_HAS(client, e, Stance)) {
        TD_SET(client, e, Stance, .height = value);
    } else if (TD_HAS(client, e, Dial)) {
        TD_SET(client, TD_ROOT, Urge, .dial = e, .setting = value);
    }
}

static void change_a_client(match *p, int i) {
    tdi_link *link = &p->s->links[i];
    uint32_t choice = below(p, 240);
    if (!link->client) {
        if (choice < 16) {
            stream_connect(p->s, i, NULL);
        }
    } else if (!link->peer) {
        if (choice < 24) {
            reconnect(p, i, choice < 8);
        }
    } else if (choice == 0) {
        tdi_link_close(link);
    } else if (choice == 1) {
        tdi_link_drop(link);
    } else if (choice == 2) {
        reconnect(p, i, below(p, 2));
    } else if (choice < 15) {
        p->s->is_stalled[i] = choice < 5;
    } else if (tdi_client_world(link->client)) {
        act(p, i, tdi_client_world(link->client));
    }
}

// ---- The quiet spell

// A client hears the room's events from its join on: each once, in order, and none ahead of its state.
static const char *fault_in_events(match *p, td_world *client) {
    Heard heard = TD_GET(client, TD_ROOT, Heard);
    for (uint32_t k = 0; k < heard.serials.count; k++) {
        if (heard.serials.items[k] != p->chimes - (heard.serials.count - 1 - k)) {
            return "it has missed an event, or heard one twice";
        }
    }
    return heard.early ? "it heard an event ahead of its state" : "";
}

static const char *first_fault(match *p) {
    for (int i = 0; i < STREAM_LINKS; i++) {
        tdi_link *link = &p->s->links[i];
        if (!link->client) {
            continue;
        }
        // The room keeps a seat only briefly for a player whom it has never heard from in play.
        if (tdi_client_ending(link->client) == TDI_END_SEAT_GONE) {
            tdi_link_close(link);
            continue;
        }
        const char *fault = tdi_client_is_connected(link->client) && tdi_peer_is_playing(link->peer)
                                ? fault_in_events(p, tdi_client_world(link->client))
                                : "it is not playing";
        if (*fault || *(fault = stream_mismatch(p->s, i))) {
            return *tdi_client_refusal(link->client) ? tdi_client_refusal(link->client) : fault;
        }
    }
    return "";
}

// Long text on a small budget takes minutes.
static void run_until_all_agree(match *p) {
    int ticks = 0;
    for (int spell = 40; !ticks || (*first_fault(p) && ticks < 10000); spell += spell / 4) {
        stream_run(p->s, spell);
        ticks += spell;
    }
    assert_string_equal(first_fault(p), "");
}

static void fall_quiet(match *p) {
    for (int i = 0; i < STREAM_LINKS; i++) {
        p->s->is_stalled[i] = false;
        p->s->inputs[i].moveX = 0;
        if (p->s->links[i].client && !p->s->links[i].peer) {
            reconnect(p, i, false);
        }
    }
}

// ---- Interest

static bool has_rule;

static td_verdict follow_plan(const td_sighting *s) {
    return (td_verdict)((TD_GET(s->world, s->entity, Plan).goal + s->player) % 3);
}

TD_PLUGIN(rule_plugin, b, .name = "rule", .description = "Shows and hides by a secret.") {
    TD_INTEREST_RULE(b, Plan, follow_plan);
}

static void turnDials(const td_step *step) {
    Urge urge = TD_GET(step->world, TD_ROOT, Urge);
    if (td_relation_to(step->world, urge.dial) == TD_RELATION_SHARED) {
        TD_PROPOSE(step, td_local_player(step->world), urge.dial, Dial, .setting = urge.setting);
    }
    TD_REMOVE(step->world, TD_ROOT, Urge);
}

TD_PLUGIN(dials_plugin, b, .name = "dials", .description = "Lets clients turn shared dials.") {
    TD_LIST_TRAIT(b, Cipher);
    TD_LIST_TRAIT(b, Dial);
    TD_LIST_TRAIT(b, Urge);
    TD_SYSTEM(b, TD_RULES, turnDials, .side = TD_CLIENT);
}

static void list_parts(td_builder *b) {
    stream_list_parts(b);
    TD_USE_PLUGIN(b, dials_plugin);
    if (has_rule) {
        TD_USE_PLUGIN(b, rule_plugin);
    }
}

static bool may_hold(stream *s, int link, td_entity entity, bool is_held) {
    uint32_t player = tdi_peer_player(s->links[link].peer);
    td_verdict verdict =
        has_rule && TD_HAS(s->room, entity, Plan)
            ? follow_plan(&(td_sighting){.world = s->room, .player = player, .entity = entity})
            : TD_AS_USUAL;
    if (td_owner(s->room, entity) == player || tdi_holder_of(s->room, entity) == player ||
        verdict == TD_SHOW) {
        return is_held;
    }
    if (verdict == TD_HIDE) {
        return !is_held;
    }
    if (s->host->source.settings.interest_radius == 0 || !TD_HAS(s->room, entity, td_transform) ||
        TD_GET(s->room, entity, td_interest).always) {
        return is_held;
    }
    td_entity body = TD_GET(s->room, td_seat(s->room, player), td_player).body;
    float distance = td_v3_distance(TD_GET(s->room, body, td_transform).position,
                                    TD_GET(s->room, entity, td_transform).position);
    return is_held ? distance < RADIUS * 1.101f : distance > RADIUS * 0.999f;
}

// ---- Seeds

static void open_match(match *p, uint64_t seed) {
    static const uint32_t budgets[] = {TIGHT_BUDGET, 3000, 1 << 20};
    has_rule = seed % 2;
    stream *s = p->s = stream_open_game(list_parts, PERFECT_LINE, seed, NULL);
    s->may_hold = may_hold;
    s->host->def.max_players = 100; // Some seats are kept for clients that have gone.
    s->host->source.settings =
        (tdi_stream_settings){.send_rate = below(p, 2) ? 20 : 10 + below(p, 51),
                              .interest_radius = below(p, 2) ? RADIUS : 0,
                              .bytes_per_second = budgets[below(p, TDI_COUNT(budgets))]};
    stream_connect(s, 0, NULL);
    stream_join(s, CONFIDANT);
    p->vault = stream_give_body(s, CONFIDANT);
    s->quality = (td_line){below(p, 250), below(p, 120), below(p, 30), below(p, 30)};
    s->links[0].up.quality = s->links[0].down.quality = s->quality;
}

static void make_noise(match *p, int ticks) {
    for (; ticks > 0; ticks--) {
        for (uint32_t changes = below(p, 8); changes > 0; changes--) {
            change_the_room(p);
        }
        drift(p);
        change_a_secret(p);
        for (int i = 0; i < CONFIDANT; i++) {
            change_a_client(p, i);
        }
        stream_run(p->s, 1);
    }
    fall_quiet(p);
}

static void play_seed(uint64_t seed) {
    int ticks = seed % 25 ? 50 : 400;
    match first = {.secrets = seed}, second = {.secrets = ~seed};
    open_match(&first, seed);
    make_noise(&first, ticks);
    if (seed % 3 == 0) {
        open_match(&second, seed);
        make_noise(&second, ticks);
        assert_memory_equal(first.s->digests, second.s->digests, CONFIDANT * sizeof *first.s->digests);
        assert_int_not_equal(first.s->digests[CONFIDANT], second.s->digests[CONFIDANT]);
        stream_close(second.s);
    }
    run_until_all_agree(&first);
    stream_close(first.s);
}

TEST(each_client_comes_to_equal_its_permitted_view_and_no_secret_changes_its_bytes) {
    uint64_t first = setting_of("TANDEM_FIRST_SEED", 1), count = setting_of("TANDEM_SEEDS", 200);
    for (running_seed = first; running_seed < first + count; running_seed++) {
        play_seed(running_seed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_client_comes_to_equal_its_permitted_view_and_no_secret_changes_its_bytes),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    if (failures) {
        print_error("failed with seed %llu\n", (unsigned long long)running_seed);
    }
    return failures;
}
