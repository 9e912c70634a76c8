// Writes a turn's record (docs/protocol.md).
#include "net/protocol.h"
#include "net/turn.h"

#include <stdlib.h>
#include <tandem/step.h>

static void put_time(tdi_bit_writer *bits, const tdi_turn *t) {
    const tdi_feed *feed = t->feed;
    uint64_t frames = t->ledger->frame - feed->record_frame;
    uint64_t steps = (uint64_t)(td_world_step_number(t->ledger->world) - feed->record_step);
    uint32_t cadence = tdi_source_cadence(t->source);
    bool is_in_time = cadence == feed->record_cadence && steps == frames * cadence;
    tdi_put_number(bits, frames - 1);
    tdi_put_bits(bits, !is_in_time, 1);
    if (!is_in_time) {
        tdi_put_number(bits, cadence);
        tdi_put_integer(bits, steps);
    }
}

// Returns its bits, if it could have waited.
static uint64_t put_undrafted(tdi_bit_writer *bits, const tdi_turn *t, uint32_t index) {
    const tdi_plan_block *block = tdi_planned_at(t, index);
    uint64_t bit = tdi_bit_of(index), since = tdi_held_since(t, index), start = tdi_bits_written(bits);
    if (!(block->due & bit)) {
        tdi_put_number(bits, TDI_ENTRY_NOTHING);
    } else if (!(block->wanted & bit)) {
        tdi_put_number(bits, t->ledger->slots.items[index].born_at > since ? TDI_ENTRY_DIED : TDI_ENTRY_LEFT);
    } else if (t->source->tally) {
        tdi_put_entry(bits, t->ledger, index, since, t->source->tally);
    } else {
        tdi_put_run(bits, &t->source->entries.bytes, tdi_entry_of(&t->source->entries, index, since));
    }
    return block->due & block->wanted & ~block->own & bit ? tdi_bits_written(bits) - start : 0;
}

// Likewise. An entry that is not hot is steady only just after a whole one, so only these look for drafts.
static inline uint64_t put_hot(tdi_bit_writer *bits, const tdi_turn *t, uint32_t number) {
    const tdi_plan_block *block = &t->plan->blocks.items[number];
    uint64_t drafted = tdi_drafted(t, block), waitable = 0;
    TDI_EACH_BIT(bit, block->hot) {
        uint32_t index = number * TDI_BLOCK_SLOTS + bit;
        const tdi_draft *draft = drafted >> bit & 1 ? tdi_finished_draft(t->ledger, index) : NULL;
        if (draft) {
            waitable += block->own >> bit & 1 ? 0 : draft->length;
            tdi_put_word(bits, draft->bits, draft->length);
        } else {
            waitable += put_undrafted(bits, t, index);
        }
    }
    return waitable;
}

// The client knows which entities are hot, so their entries need no index.
uint64_t tdi_put_planned_entries(tdi_bit_writer *bits, const tdi_turn *t) {
    const tdi_plan_block *blocks = t->plan->blocks.items;
    uint64_t waitable = 0;
    TDI_EACH_LISTED(number, t->plan) {
        waitable += put_hot(bits, t, number);
    }
    uint32_t next = 0;
    TDI_EACH_LISTED(number, t->plan) {
        TDI_EACH_BIT(bit, blocks[number].due & ~blocks[number].hot) {
            tdi_put_gap(bits, &next, number * TDI_BLOCK_SLOTS + bit);
            waitable += put_undrafted(bits, t, number * TDI_BLOCK_SLOTS + bit);
        }
    }
    tdi_put_number(bits, 0);
    return waitable;
}

static void put_own_rows(tdi_bit_writer *bits, tdi_turn *t) {
    uint32_t next = 0;
    for (uint32_t i = 0; i < t->viewer->owned.count; i++) {
        uint32_t index = (uint32_t)t->viewer->owned.entries[i];
        const tdi_ledger_slot *slot = &t->ledger->slots.items[index];
        uint64_t since = slot->renewed_at > t->feed->frame ? 0 : t->feed->frame;
        if (slot->owner == t->viewer->player && slot->own_changed_at > since &&
            slot->own_changed_at >= slot->born_at) {
            tdi_put_gap(bits, &next, index);
            tdi_put_own_rows(bits, t->ledger, index, since, t->source->tally);
            t->has_news = true;
        }
    }
    tdi_put_number(bits, 0);
}

// ---- Events

static int compare_blocks(const void *number, const void *block) {
    uint32_t a = *(const uint32_t *)number, b = ((const tdi_feed_block *)block)->number;
    return (a > b) - (a < b);
}

// Nothing waits in a block that the plan has not touched. Only the chorus's entries change what is held
// there.
static tdi_plan_block untouched_block(const tdi_turn *t, uint32_t number) {
    const tdi_feed *feed = t->feed;
    const tdi_feed_block *kept = feed->blocks.count ? bsearch(&number, feed->blocks.items, feed->blocks.count,
                                                              sizeof *kept, compare_blocks)
                                                    : NULL;
    uint64_t held = kept ? kept->held : 0;
    return (tdi_plan_block){.held = held,
                            .wanted = t->source->joins_chorus ? t->ledger->blocks.items[number].alive : held};
}

static tdi_acquaintance acquaintance_with(const void *context, td_entity entity) {
    const tdi_turn *t = context;
    if (entity.index >= t->ledger->slots.count) {
        return t->viewer->sees_all ? TDI_UNSENT : TDI_UNSEEN;
    }
    const tdi_ledger_slot *slot = &t->ledger->slots.items[entity.index];
    uint32_t number = entity.index / TDI_BLOCK_SLOTS;
    tdi_plan_block block =
        tdi_plan_has(t->plan, number) ? t->plan->blocks.items[number] : untouched_block(t, number);
    uint64_t bit = tdi_bit_of(entity.index), since = block.held & bit ? tdi_waited_since(t, entity.index) : 0;
    bool is_living = entity.generation == slot->generation;
    bool was_held = slot->born_at <= since
                        ? is_living
                        : entity.generation == slot->former && slot->former_born_at <= since;
    if (was_held || (is_living && block.wanted & bit)) {
        return TDI_HELD;
    }
    return t->viewer->sees_all || (is_living && block.deferred & bit) ? TDI_UNSENT : TDI_UNSEEN;
}

static void put_events(tdi_bit_writer *bits, tdi_turn *t, tdi_subscriber subscriber) {
    tdi_source *source = t->source;
    tdi_listener listener = {.player = subscriber.player,
                             .join = subscriber.join,
                             .since = t->feed->frame ? t->feed->frame : subscriber.joined_at,
                             .knows = acquaintance_with,
                             .context = t,
                             .tally = source->tally};
    t->has_news |= tdi_put_events(bits, &source->log, &listener);

    tdi_bit_writer sparks = {.bytes = &source->sparks};
    listener.since = t->ledger->frame - 1;
    listener.takes_unreliable = true;
    if (tdi_put_events(&sparks, &source->log, &listener)) {
        tdi_put_number(&sparks, 0);
        tdi_align_writer(&sparks);
    }
}

// ---- All together

uint64_t tdi_put_record(tdi_turn *t, tdi_subscriber subscriber) {
    tdi_source *source = t->source;
    tdi_bit_writer bits = {.bytes = &source->record};
    uint64_t waitable = 0;
    tdi_writer_clear(&source->record);
    tdi_writer_clear(&source->sparks);
    tdi_put_u8(&source->record, TDI_RECORD_MESSAGE);
    put_time(&bits, t);
    if (source->joins_chorus) {
        tdi_put_run(&bits, &source->chorus.bytes, source->chorus.run);
    } else {
        waitable = tdi_put_planned_entries(&bits, t);
    }
    put_own_rows(&bits, t);
    if (source->log.events.count) {
        put_events(&bits, t, subscriber);
    }
    tdi_put_number(&bits, 0);
    tdi_align_writer(&bits);
    source->record.size = t->has_news ? source->record.size : 0;
    return waitable;
}
