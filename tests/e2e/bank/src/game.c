// A room and its players pass coins among themselves on every step, so a save that is stale or splits a step
// shows in their sum. The room writes its books to the server's log, where a test reads them.
#include <tandem/plugins/characters.h>
#include <tandem/tandem.h>

TD_TRAIT(Purse, "purse", TD_SAVED, TD_OWNER_ONLY, TD_U32(coins, 0), TD_U32(visits, 0), TD_U32(steps, 0));
TD_TRAIT(Bank, "bank", TD_SAVED, TD_U32(coins, 1000), TD_U32(steps, 0));

static void passCoins(const td_step *step) {
    td_world *world = step->world;
    TD_EACH_EVENT(step, it, td_joined, joined) {
        Purse purse = TD_GET(world, joined->seat, Purse);
        TD_SET(world, joined->seat, Purse, .visits = purse.visits + 1);
        td_world_warn(world, "{\"name\": \"%s\", \"visits\": %u, \"steps\": %u}",
                      TD_GET(world, joined->seat, td_identity).name, purse.visits + 1, purse.steps);
    }
    Bank bank = TD_GET(world, TD_ROOT, Bank);
    uint32_t players = 0, held = 0, longest = 0;
    TD_UPDATE_EACH(world, it, TD_WITH(Purse, purse)) {
        bank.coins += purse->coins;
        purse->coins = td_random_below(world, bank.coins / 2 + 1);
        bank.coins -= purse->coins;
        purse->steps++;
        held += purse->coins;
        longest = purse->steps > longest ? purse->steps : longest;
        players++;
    }
    if (++bank.steps % 10 == 0) {
        td_world_warn(world, "{\"players\": %u, \"coins\": %u, \"steps\": %u, \"longest\": %u}", players,
                      bank.coins + held, bank.steps, longest);
    }
    TD_PUT(world, TD_ROOT, Bank, bank);
}

TD_PLUGIN(bank_plugin, b, .name = "bank", .description = "Passes coins around.") {
    TD_LIST_TRAIT(b, Purse);
    TD_LIST_TRAIT(b, Bank);
    TD_SYSTEM(b, TD_RULES, passCoins);
}

TD_GAME(b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_USE_PLUGIN(b, bank_plugin);
}
