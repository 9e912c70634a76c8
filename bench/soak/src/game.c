// The game of `make soak`. It costs little to step, and keeps making entities, strings and saves.
#include <stdio.h>
#include <tandem/plugins/characters.h>
#include <tandem/tandem.h>

// A diary of this length fills SQLite's page cache during the warm-up.
enum { DIARY_LENGTH = 3000, STEPS_BETWEEN_ENTRIES = 4 * TD_STEPS_PER_SECOND };

TD_TRAIT(Diary, "diary", TD_SAVED, TD_OWNER_ONLY, TD_U32(entries, 0), TD_STRING(latest, ""));
TD_TRAIT(Register, "register", TD_SAVED, TD_U32(visits, 0));

static void inn(td_scene *s) {
    TD_ENTITY(s, .position = {0, -0.5f, 0}, .collider = TD_COLLIDER(.size = {400, 1, 400})) {
    }
    TD_ENTITY(s, .position = {0, 0, 0}) {
        TD_USE(s, td_character_spawn);
    }
    TD_ENTITY(s, .position = {0, 1, -6},
              .collider = TD_COLLIDER(.shape = TD_COLLIDER_SPHERE, .kind = TD_DYNAMIC)) {
    }
}

static void registerVisits(const td_step *step) {
    TD_EACH_EVENT(step, it, td_joined, joined) {
        TD_SET(step->world, TD_ROOT, Register, .visits = TD_GET(step->world, TD_ROOT, Register).visits + 1);
    }
}

static void keepDiaries(const td_step *step) {
    TD_READ_EACH(step->world, it, TD_WITH(td_player, player)) {
        if ((step->number + player->number) % STEPS_BETWEEN_ENTRIES == 0) {
            uint32_t entries = TD_GET(step->world, it.entity, Diary).entries + 1;
            char text[DIARY_LENGTH + 1];
            (void)snprintf(text, sizeof text, "%0*llu", DIARY_LENGTH, (unsigned long long)step->number);
            TD_SET(step->world, it.entity, Diary, .entries = entries, .latest = text);
        }
    }
}

TD_PLUGIN(inn_plugin, b, .name = "inn",
          .description = "Counts a room's visits, and writes its players' diaries.") {
    TD_LIST_TRAIT(b, Diary);
    TD_LIST_TRAIT(b, Register);
    TD_SYSTEM(b, TD_RULES, registerVisits);
    TD_SYSTEM(b, TD_RULES, keepDiaries);
}

TD_GAME(b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_USE_PLUGIN(b, inn_plugin);
    TD_SCENE(b, inn);
}
