// A turn is planned in the cheapest of three ways that applies. All give the same record.
//
// - The chorus: clients that see everything and are up to date share one plan and one run of entries.
// - Following on: a client with a radius that is up to date plans only the blocks in which something stirred,
//   or crossed the edge of its view.
// - Afresh: everything that it holds or sees.
#include "net/turn.h"

#include <tandem/step.h>

// ---- What is due

static inline void find_due(tdi_turn *t, uint32_t number, tdi_plan_block *block) {
    uint64_t stale = block->waiting | tdi_ledger_changes(t->ledger, number, t->feed->frame);
    block->due = (block->held ^ block->wanted) | (block->held & stale);
    t->has_news |= block->due != 0;
}

static void plan_afresh(tdi_turn *t) {
    const tdi_feed *feed = t->feed;
    bool was_last_frame = feed->record_frame + 1 == t->ledger->frame;
    for (uint32_t i = 0; i < feed->blocks.count; i++) {
        const tdi_feed_block *kept = &feed->blocks.items[i];
        t->plan->places.items[kept->number] = i;
        *tdi_plan_touch(t->plan, kept->number) = (tdi_plan_block){
            .held = kept->held, .hot = was_last_frame ? kept->hot : 0, .waiting = kept->waiting};
    }
    tdi_find_interest(t->ledger, &t->source->atlas, t->viewer, t->plan);
    tdi_plan_list(t->plan);
    TDI_EACH_LISTED(number, t->plan) {
        find_due(t, number, &t->plan->blocks.items[number]);
    }
}

// NULL if the feed has no such block.
static tdi_feed_block *kept_block(const tdi_turn *t, uint32_t number) {
    uint32_t place = t->plan->places.items[number];
    return place < t->feed->blocks.count && t->feed->blocks.items[place].number == number
               ? &t->feed->blocks.items[place]
               : NULL;
}

static void touch_unsure_blocks(const tdi_turn *t) {
    const uint64_t *unsure = t->source->atlas.unsure.items;
    uint64_t *touched = t->plan->touched.items;
    uint32_t *places = t->plan->places.items;
    const tdi_feed_block *kept = t->feed->blocks.items;
    for (uint32_t i = 0, count = t->feed->blocks.count; i < count; i++) {
        uint32_t number = kept[i].number;
        places[number] = i;
        touched[number / 64] |= (uint64_t)((kept[i].hot | (kept[i].held & unsure[number])) != 0)
                                << number % 64;
    }
}

// Returns false, with the plan empty, if a parent or a child comes or goes, since its family may go with it.
static bool plan_following_on(tdi_turn *t, float moved) {
    tdi_atlas *atlas = &t->source->atlas;
    tdi_want_own(t->viewer, t->plan);
    tdi_atlas_resurvey(atlas, t->ledger->world, t->viewer->outlook, moved, t->plan);
    touch_unsure_blocks(t);
    tdi_plan_list(t->plan);
    uint64_t kin = 0;
    TDI_EACH_LISTED(number, t->plan) {
        tdi_plan_block *block = &t->plan->blocks.items[number];
        const tdi_feed_block *kept = kept_block(t, number);
        if (kept) {
            block->held = kept->held;
            block->hot = kept->hot;
            block->wanted |= kept->held & (block->near | ~(block->far | atlas->unsure.items[number]));
        }
        find_due(t, number, block);
        kin |= (block->held ^ block->wanted) & atlas->blocks.items[number].kin;
    }
    if (kin) {
        tdi_plan_clear(t->plan);
        t->has_news = false;
    }
    return !kin;
}

// Also makes room to keep the plan. False when memory runs out.
static bool plan_turn(tdi_turn *t) {
    tdi_feed *feed = t->feed;
    float moved = feed->frame + 1 == t->ledger->frame
                      ? tdi_viewer_stride(t->ledger, &t->source->atlas, t->viewer, feed->outlook)
                      : -1;
    if (moved < 0 || !plan_following_on(t, moved)) {
        plan_afresh(t);
    }
    t->source->planned_blocks += t->plan->listed.count;
    uint32_t most = feed->blocks.count + t->plan->listed.count;
    return TDI_RESERVE(&t->ledger->world->allocator, &feed->blocks,
                       most < t->plan->blocks.count ? most : t->plan->blocks.count);
}

// ---- What is then held

// A whole entry says nothing of what is to come.
static inline uint64_t hot_after(const tdi_turn *t, uint32_t number) {
    const tdi_plan_block *block = &t->plan->blocks.items[number];
    uint64_t hot = block->due & block->wanted & block->held;
    bool has_renewals = t->ledger->blocks.items[number].renewed_at > t->feed->frame;
    TDI_EACH_BIT(bit, has_renewals ? hot : hot & block->waiting) {
        uint32_t index = number * TDI_BLOCK_SLOTS + bit;
        hot &= ~((uint64_t)(t->ledger->slots.items[index].renewed_at > tdi_waited_since(t, index)) << bit);
    }
    return hot;
}

static tdi_feed_block block_after(const tdi_turn *t, uint32_t number) {
    const tdi_plan_block *block = &t->plan->blocks.items[number];
    return (tdi_feed_block){number, block->wanted, hot_after(t, number), block->deferred};
}

static void drop_empty_blocks(tdi_feed *feed) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < feed->blocks.count; i++) {
        tdi_feed_block block = feed->blocks.items[i];
        feed->blocks.items[count] = block;
        count += (block.held | block.waiting) != 0;
    }
    feed->blocks.count = count;
}

// Merges in, from the end, the `count` planned blocks that the feed lacks and needs.
static void add_blocks(const tdi_turn *t, uint32_t count) {
    tdi_feed_block *blocks = t->feed->blocks.items;
    uint32_t end = t->feed->blocks.count;
    t->feed->blocks.count += count;
    for (uint32_t i = t->plan->listed.count; count; i--) {
        uint32_t number = t->plan->listed.items[i - 1];
        const tdi_plan_block *block = &t->plan->blocks.items[number];
        if (block->held | block->waiting || !(block->wanted | block->deferred)) {
            continue;
        }
        for (; end && blocks[end - 1].number > number; end--) {
            blocks[end - 1 + count] = blocks[end - 1];
        }
        blocks[end + --count] = block_after(t, number);
    }
}

// Returns whether anything waits.
static bool keep_plan(const tdi_turn *t) {
    uint64_t waiting = 0;
    uint32_t added = 0, emptied = 0;
    TDI_EACH_LISTED(number, t->plan) {
        const tdi_plan_block *block = &t->plan->blocks.items[number];
        bool is_needed = block->wanted | block->deferred;
        if (block->held | block->waiting) {
            t->feed->blocks.items[t->plan->places.items[number]] = block_after(t, number);
            emptied += !is_needed;
        } else {
            added += is_needed;
        }
        TDI_EACH_BIT(bit, block->waiting & ~block->deferred) {
            tdi_map_remove(&t->feed->waits, number * TDI_BLOCK_SLOTS + bit);
        }
        waiting |= block->deferred;
    }
    if (emptied) {
        drop_empty_blocks(t->feed);
    }
    add_blocks(t, added);
    return waiting;
}

// ---- The chorus

static void copy_blocks(tdi_feed *to, const tdi_feed *from) {
    to->blocks.count = from->blocks.count;
    memcpy(to->blocks.items, from->blocks.items, from->blocks.count * sizeof *from->blocks.items);
}

// Takes the turn of a feed like `model`, for a player who owns nothing. False when memory runs out.
static bool lead_chorus(tdi_source *source, const tdi_feed *model) {
    tdi_chorus *chorus = &source->chorus;
    const tdi_ledger *ledger = &source->ledger;
    tdi_turn t = {&chorus->feed, source, ledger, &(tdi_viewer){.sees_all = true}, &source->plan, false};
    if (!TDI_RESERVE(&ledger->world->allocator, &chorus->feed.blocks, ledger->blocks.count)) {
        return false;
    }
    copy_blocks(&chorus->feed, model);
    chorus->feed.frame = chorus->feed.record_frame = model->frame;
    bool ok = plan_turn(&t);
    tdi_bit_writer bits = {.bytes = &chorus->bytes};
    tdi_writer_recycle(&chorus->bytes);
    chorus->waitable_bits = tdi_put_planned_entries(&bits, &t);
    chorus->run = tdi_end_run(&bits, 0);
    chorus->has_news = t.has_news;
    chorus->is_still = chorus->run.length == 1; // Only the end of an empty list.
    keep_plan(&t);
    tdi_plan_clear(t.plan);
    ok = ok && !chorus->bytes.failed && !source->entries.bytes.failed;
    chorus->feed.frame = ok ? ledger->frame : 0;
    return ok;
}

// The player's own entities do not count against the budget.
static uint64_t own_bits(const tdi_turn *t) {
    uint64_t bits = 0;
    for (uint32_t i = 0; i < t->viewer->owned.count; i++) {
        uint32_t index = (uint32_t)t->viewer->owned.entries[i];
        if (index != TD_ROOT.index && t->ledger->slots.items[index].changed_at == t->ledger->frame) {
            const tdi_draft *draft = tdi_finished_draft(t->ledger, index);
            bits += draft ? draft->length : tdi_entry_of(&t->source->entries, index, t->feed->frame).length;
        }
    }
    return bits;
}

// Returns false, and the feed must plan for itself, if the chorus's entries are not its own or do not fit its
// budget.
static bool join_chorus(tdi_turn *t) {
    tdi_source *source = t->source;
    tdi_feed *feed = t->feed;
    const tdi_chorus *chorus = &source->chorus;
    if (!feed->is_in_chorus || !t->viewer->sees_all || feed->frame + 1 != t->ledger->frame || source->tally ||
        (chorus->feed.frame != t->ledger->frame && !lead_chorus(source, feed))) {
        return false;
    }
    source->spent = (double)(chorus->waitable_bits - own_bits(t)) / 8;
    if (!tdi_fits_budget(feed, source->spent) ||
        !TDI_RESERVE(&t->ledger->world->allocator, &feed->blocks, chorus->feed.blocks.count)) {
        return false;
    }
    t->has_news = chorus->has_news;
    return true;
}

// ---- A turn

// A record usually fits the budget, so it is written before it is weighed: but not if entities wait already,
// or if bits are being counted. A first record is never held to it, so that no client plays in half a world.
static bool write_within_budget(tdi_turn *t, tdi_subscriber subscriber) {
    if (!t->feed->waits.count && !t->source->tally) {
        uint64_t bits = tdi_put_record(t, subscriber);
        t->source->spent = t->feed->frame ? (double)bits / 8 : 0;
        if (tdi_fits_budget(t->feed, t->source->spent)) {
            return true;
        }
    }
    if (!tdi_keep_to_budget(t)) {
        return false;
    }
    tdi_put_record(t, subscriber);
    return true;
}

bool tdi_feed_write(tdi_feed *feed, tdi_source *source, tdi_subscriber subscriber) {
    const tdi_ledger *ledger = &source->ledger;
    tdi_turn t = {feed, source, ledger, &source->viewer, &source->plan, false};
    source->viewer = tdi_viewer_of(ledger, &source->settings, subscriber.player);
    tdi_writer_recycle(&source->record);
    tdi_writer_recycle(&source->sparks);
    source->spent = 0;
    tdi_budget_refill(&feed->budget, t.viewer->bytes_per_second,
                      (double)tdi_source_cadence(source) / TD_STEPS_PER_SECOND);
    if (t.viewer->outlook.radius > 0 && source->atlas.frame != ledger->frame &&
        !tdi_atlas_update(&source->atlas, ledger)) {
        return false;
    }
    source->joins_chorus = join_chorus(&t);
    if (source->joins_chorus) {
        tdi_put_record(&t, subscriber);
    } else if (!plan_turn(&t) || !write_within_budget(&t, subscriber)) {
        return false;
    }
    return !source->record.failed && !source->sparks.failed && !source->entries.bytes.failed;
}

static void keep_turn(tdi_feed *feed, tdi_source *source) {
    const tdi_ledger *ledger = &source->ledger;
    if (source->joins_chorus && !source->chorus.is_still) {
        copy_blocks(feed, &source->chorus.feed);
    }
    bool waits = keep_plan(&(tdi_turn){feed, source, ledger, &source->viewer, &source->plan, false});
    bool holds_all = source->viewer.sees_all && !waits;
    feed->is_in_chorus = holds_all && feed->holds_all && feed->frame + 1 == ledger->frame;
    feed->holds_all = holds_all;
    feed->outlook = waits ? (tdi_outlook){0} : source->viewer.outlook;
    feed->frame = ledger->frame;
    if (source->record.size) {
        feed->record_frame = ledger->frame;
        feed->record_step = td_world_step_number(ledger->world);
        feed->record_cadence = tdi_source_cadence(source);
    }
}

void tdi_feed_end_turn(tdi_feed *feed, tdi_source *source, bool is_delivered) {
    if (is_delivered) {
        keep_turn(feed, source);
    }
    tdi_plan_clear(&source->plan);
}

void tdi_feed_free(tdi_feed *feed, const td_allocator *allocator) {
    TDI_FREE_ARRAY(allocator, &feed->blocks);
    tdi_map_free(allocator, &feed->waits);
    *feed = (tdi_feed){0};
}
