// Reads any bytes as a player's save, plays with it, and saves again. What that writes must read back.
#include "saves/save.h"
#include "base/hash.h"
#include "fuzz/target.h"

#include <stdlib.h>
#include <tandem/plugins/inventory.h>
#include <tandem/tandem.h>

enum {
    PART,  // The save is these in a row, and their check.
    BYTES, // In place of the check.
};

// clang-format off
TD_RECORD(OldKeepsake, TD_STRING(name, ""), TD_U32(amount, 1), TD_STRING(charm, ""));
TD_TRAIT(Purse, "purse", TD_U16(stubs, 0), TD_STRING(title, ""), TD_F32(luck, 0), TD_LIST(OldKeepsake, keepsakes, 3));
// clang-format on

static td_bytes assemble(const script *cues) {
    tdi_writer save = {.allocator = &tdi_heap};
    bool has_check = false;
    for (uint32_t i = 0; i < cues->count; i++) {
        tdi_put(&save, cues->items[i].body.data, cues->items[i].body.size);
        has_check |= cues->items[i].kind == BYTES;
    }
    if (!has_check) {
        tdi_put_u64(&save, tdi_hash(tdi_written_text(&save), save.size, 0));
    }
    td_bytes whole = tight_copy(tdi_written(&save));
    tdi_writer_free(&save);
    return whole;
}

// A scene with only the market's gear, so that a player has a bag and the world is quick to make.
static td_bytes armoury(void) {
    static baking baked;
    static td_bytes content;
    if (!content.size) {
        td_error error;
        script scene = {0};
        scene_target.seed(&scene, SEED_WITH_GEAR);
        require(write_fair_file("scenes/market.json", scene.items[0].body, &error) &&
                    bake_fair(&baked, NULL, &error),
                &error);
        content = with_stand_ins(&baked);
        free_script(&scene);
    }
    return content;
}

static void play_and_save(tdi_grove *grove, td_bytes save, const tdi_props_list *traits) {
    td_error error;
    td_world *world = td_world_create(
        TD_WORLD_DEF(.game = fairground_game(), .scene = "market", .content = armoury()), &error);
    require(world, &error);
    td_submit_join(world, 1, traits->items, traits->count);
    td_world_step(world, NULL);
    td_submit_event(world, 1,
                    TD_PROPS(td_bag_order, .verb = (td_bag_verb)(save.size % 5), .from = 0, .to = 1));
    play_in(world, 3);
    require_that(TD_HAS(world, TD_GET(world, td_seat(world, 1), td_player).body, td_bag),
                 "the player has no bag");
    tdi_writer again = {.allocator = &tdi_heap};
    tdi_props_list read = {0};
    require((tdi_save_write(grove, world, td_seat(world, 1), save, &again, &error) &&
             tdi_save_read(grove, fairground_game(), tdi_written(&again), &read, &error)) ||
                tdi_error_prefix(&error, "a save that was read is lost by saving again: "),
            &error);
    TDI_FREE_ARRAY(&tdi_heap, &read);
    tdi_writer_free(&again);
    td_world_destroy(world);
}

static bool play(const script *cues, td_error *refusal) {
    td_bytes save = assemble(cues);
    tdi_grove grove = tdi_grove_of(&tdi_heap);
    tdi_props_list traits = {0};
    bool is_read = tdi_save_read(&grove, fairground_game(), save, &traits, refusal);
    if (is_read) {
        play_and_save(&grove, save, &traits);
    }
    TDI_FREE_ARRAY(&tdi_heap, &traits);
    tdi_grove_free(&grove);
    free((void *)save.data);
    return is_read;
}

static void add_trait(script *cues, const td_trait *trait, uint32_t version, const void *record) {
    tdi_writer body = {.allocator = &tdi_heap};
    tdi_put_string(&body, trait->name);
    tdi_put_varint(&body, version);
    tdi_put_named(&body, trait, record, TDI_ALL_FIELDS);
    add_written_cue(cues, PART, &body);
}

// One save is an old build's, and the other this one's. Each has a trait that the game does not save.
static bool seed(script *cues, uint32_t n) {
    if (n == 2) {
        return false;
    }
    const td_trait *pockets = tdi_schema_trait(&fairground_game()->schema, "pockets")->declared;
    add_cue(cues, PART, (td_bytes){(const uint8_t *)&(uint32_t){TDI_SAVE_FORMAT}, sizeof(uint32_t)});
    add_trait(cues, n ? pockets : TD_TRAIT_OF(Purse), n ? 4 : 1,
              n ? pockets->defaults : &(Purse){7, "Ser", 0.5f, {2, {{"bear", 2, "fire"}, {"kite", 1, ""}}}});
    add_trait(cues, TD_TRAIT_OF(td_belongings), 1,
              &(td_belongings){
                  {3, {{"", "potion", 2, false}, {"", "kite", 1, true}, {"feet", "boots", 1, false}}}});
    add_trait(cues, TD_TRAIT_OF(td_wallet), 1, &(td_wallet){5});
    return true;
}

static void invent(script *cues) {
    const td_trait *trait =
        one_in(4) ? TD_TRAIT_OF(Purse) : roll_trait(one_in(8) ? 0 : TD_TRAIT_SAVED)->declared;
    TDI_RECORD(record, trait);
    roll_fields(trait, record, one_in(2));
    add_trait(cues, trait, one_in(8) ? below(6) : 1, record);
}

const target save_target = {"save", seed, play, invent, .is_timed = false};
