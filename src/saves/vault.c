#include "saves/vault.h"

#include "base/hash.h"

#include <string.h>

void tdi_vault_lock(const tdi_vault *vault) {
    if (vault->lock) {
        vault->lock(vault->context, true);
    }
}

void tdi_vault_unlock(const tdi_vault *vault) {
    if (vault->lock) {
        vault->lock(vault->context, false);
    }
}

static tdi_slot *find(const tdi_vault *vault, const char *key) {
    uint64_t hash = tdi_hash_text(key, 0);
    for (uint32_t i = 0; i < vault->slots.count; i++) {
        tdi_slot *slot = vault->slots.items[i];
        if (slot->hash == hash && strcmp(slot->key, key) == 0) {
            return slot;
        }
    }
    return NULL;
}

tdi_slot *tdi_vault_slot(tdi_vault *vault, const char *key) {
    tdi_slot *slot = find(vault, key);
    if (slot) {
        // These are forgotten however often they are asked for, so that they are fetched again.
        bool is_fleeting = slot->state == TDI_SLOT_UNREADABLE || slot->state == TDI_SLOT_ELSEWHERE;
        slot->idle_looks = is_fleeting ? slot->idle_looks : 0;
        return slot;
    }
    size_t size = strlen(key) + 1;
    slot = tdi_alloc(&vault->allocator, sizeof *slot + size);
    if (!slot || !TDI_PUSH(&vault->allocator, &vault->slots, slot)) {
        tdi_free(&vault->allocator, slot);
        return NULL;
    }
    slot->hash = tdi_hash_text(key, 0);
    slot->state = vault->wake ? TDI_SLOT_WANTED : TDI_SLOT_READY;
    slot->save.allocator = &vault->allocator;
    memcpy(slot->key, key, size);
    tdi_vault_wake(vault);
    return slot;
}

void tdi_vault_wake(const tdi_vault *vault) {
    if (vault->wake) {
        vault->wake(vault->context);
    }
}

void tdi_slot_free(const tdi_vault *vault, tdi_slot *slot) {
    tdi_writer_free(&slot->save);
    tdi_free(&vault->allocator, slot);
}

void tdi_vault_free(tdi_vault *vault) {
    while (vault->slots.count) {
        tdi_slot_free(vault, vault->slots.items[--vault->slots.count]);
    }
    TDI_FREE_ARRAY(&vault->allocator, &vault->slots);
}
