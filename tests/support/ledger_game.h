// A game whose players and room pass coins among themselves on every step, so that a save which splits a step
// shows in their sum. The files in tests/saves/fixtures were made by it, so its rules must not change.
#pragma once

#include "support/play.h"

#include <tandem/testing.h>

#define COINS_IN_ALL 1000

TD_TRAIT(Purse, "purse", TD_SAVED, TD_OWNER_ONLY, TD_U32(coins, 0), TD_U32(visits, 0));
TD_TRAIT(Bank, "bank", TD_SAVED, TD_U32(coins, COINS_IN_ALL), TD_U32(steps, 0));

static void passCoins(const td_step *step) {
    td_world *world = step->world;
    TD_EACH_EVENT(step, it, td_joined, joined) {
        TD_SET(world, joined->seat, Purse, .visits = TD_GET(world, joined->seat, Purse).visits + 1);
    }
    Bank bank = TD_GET(world, TD_ROOT, Bank);
    TD_UPDATE_EACH(world, it, TD_WITH(Purse, purse)) {
        bank.coins += purse->coins;
        purse->coins = td_random_below(world, bank.coins / 2 + 1);
        bank.coins -= purse->coins;
    }
    bank.steps++;
    TD_PUT(world, TD_ROOT, Bank, bank);
}

TD_PLUGIN(ledger_plugin, b, .name = "ledger") {
    TD_LIST_TRAIT(b, Purse);
    TD_LIST_TRAIT(b, Bank);
    TD_SYSTEM(b, TD_RULES, passCoins);
}

static inline void list_ledger(td_builder *b) {
    TD_USE_PLUGIN(b, ledger_plugin);
}

#define assert_ok(call)                    \
    do {                                   \
        td_error error = {0};              \
        if (!(call)) {                     \
            fail_msg("%s", error.message); \
        }                                  \
    } while (0)
