#include "dev/traffic.h"

#include "dev/json.h"
#include "files/disk.h"
#include "step/game.h"

void tdi_traffic_note_step(tdi_traffic *traffic, tdi_host *host, const td_game *game) {
    uint32_t count = game->schema.traits.count;
    if (!traffic->traits.count && TDI_RESERVE(&tdi_heap, &traffic->traits, count) &&
        tdi_host_meter(host, true)) {
        traffic->traits.count = count;
    }
    if (++traffic->steps % TD_STEPS_PER_SECOND != 0) {
        return;
    }
    for (uint32_t id = 0; id < traffic->traits.count; id++) {
        uint64_t bits = tdi_host_trait_bits(host, id);
        traffic->traits.items[id] = (tdi_trait_traffic){bits, bits - traffic->traits.items[id].bits};
    }
}

void tdi_write_traffic(tdi_writer *json, const tdi_traffic *traffic, const tdi_host *host,
                       const td_game *game) {
    tdi_print(json, "{\"type\":\"traffic\",\"players\":%u,\"traits\":[", tdi_host_player_count(host));
    for (uint32_t id = 0; id < traffic->traits.count; id++) {
        uint64_t bits = traffic->traits.items[id].second_bits;
        if (bits) {
            tdi_json_next(json, "{\"name\":\"%s\",\"bytesPerSecond\":%.3f}",
                          game->schema.traits.items[id].name, (double)bits / CHAR_BIT);
        }
    }
    tdi_print(json, "]}");
}

void tdi_traffic_free(tdi_traffic *traffic) {
    TDI_FREE_ARRAY(&tdi_heap, &traffic->traits);
    traffic->steps = 0;
}
