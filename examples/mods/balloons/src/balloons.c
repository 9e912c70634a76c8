// Balloons in two rows ahead of where players start. Whoever pops one wears their score for a while.
#include <math.h>
#include <tandem/mod.h>

enum { BALLOONS = 6, GOLD = 0xffc21a, GOLD_POINTS = 5, MOST_PLAYERS = 64 };
enum { STEPS_LABELLED = 5 * TD_MOD_STEPS_PER_SECOND, STEPS_TO_REFILL = 3 * TD_MOD_STEPS_PER_SECOND };

static const uint32_t COLORS[] = {0xf2485a, 0x3d8bf2, 0x3fbf7f, 0x9d6bf2, 0xf26bb0, 0x2fbfcf};

typedef struct popper {
    uint32_t player; // 0 while this place is free.
    uint32_t points;
    td_handle body; // While it is labelled.
    uint64_t unlabel_at;
} popper;

static popper poppers[MOST_PLAYERS];
static uint64_t refill_at;

static void paint(td_handle balloon, uint32_t color, float glow) {
    TD_MOD_SET(td_mod_part(balloon, "body/skin"), "material", {"color", td_mod_color(color)},
               {"glow", td_mod_number(glow)});
    TD_MOD_SET(td_mod_part(balloon, "body/knot"), "material", {"color", td_mod_color(color)});
}

static void blow_up_balloons(void) {
    td_spawn_points starts = td_mod_spawn_points();
    td_spawn_point start = starts.count ? starts.items[0] : (td_spawn_point){0};
    uint32_t first_color = td_mod_random_below(BALLOONS);
    for (uint32_t i = 0; i < BALLOONS; i++) {
        uint32_t row = i / 2;
        float right = i % 2 ? 1.3F : -1.3F, ahead = 2.5F + 2.5F * (float)row;
        td_spawn_point at = start;
        at.position.x += right * cosf(start.yaw) - ahead * sinf(start.yaw);
        at.position.z -= right * sinf(start.yaw) + ahead * cosf(start.yaw);
        td_handle balloon = td_mod_spawn("balloon", at);
        td_mod_set_id(balloon, td_mod_format("balloon/%u", i));
        paint(balloon, COLORS[(first_color + i) % BALLOONS], 0);
    }
}

// With player 0, a free place. NULL if there is none.
static popper *find_popper(uint32_t player) {
    for (popper *p = poppers; p < poppers + MOST_PLAYERS; p++) {
        if (p->player == player) {
            return p;
        }
    }
    return NULL;
}

static void credit(uint32_t player, uint32_t points) {
    popper *p = find_popper(player) ? find_popper(player) : find_popper(0);
    if (p) {
        td_mod_drop(p->body);
        *p = (popper){player, p->points + points, td_mod_keep(td_mod_body_of(player)),
                      td_mod_step() + STEPS_LABELLED};
        TD_MOD_SET(p->body, "label", {"text", td_mod_text(td_mod_format("Pop! %u", p->points))});
    }
}

void td_mod_init(void) {
    blow_up_balloons();
}

void td_mod_on_interact(const td_mod_interaction *interaction) {
    td_mod_despawn(interaction->target.entity);
    td_handles left = td_mod_find("balloon/");
    credit(interaction->player, left.count ? 1 : GOLD_POINTS);
    if (left.count == 1) {
        paint(left.items[0], GOLD, 0.6F);
    } else if (left.count == 0) {
        refill_at = td_mod_step() + STEPS_TO_REFILL;
    }
}

void td_mod_on_leave(uint32_t player) {
    popper *p = find_popper(player);
    if (p) {
        td_mod_drop(p->body);
        *p = (popper){0};
    }
}

// This is no player's event, but the manifest declares the label as a decoration.
void td_mod_on_tick(void) {
    uint64_t now = td_mod_step();
    for (popper *p = poppers; p < poppers + MOST_PLAYERS; p++) {
        if (p->unlabel_at == now) {
            TD_MOD_SET(p->body, "label", {"text", td_mod_text("")});
            td_mod_drop(p->body);
        }
    }
    if (now == refill_at) {
        blow_up_balloons();
    }
}
