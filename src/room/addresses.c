#include "room/addresses.h"

#include "files/disk.h"

#include <endian.h>
#include <netinet/in.h>
#include <string.h>

#define IPV4_MARK (UINT64_C(0xff) << 56) // As IPv6 this is multicast, which no connection comes from.

static tdi_address of_ipv4(const void *bytes) {
    uint32_t address;
    memcpy(&address, bytes, sizeof address);
    address = ntohl(address);
    return address >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET ? TDI_LOCAL_ADDRESS : IPV4_MARK | address;
}

tdi_address tdi_address_of(const struct sockaddr *address) {
    if (address->sa_family == AF_INET) {
        return of_ipv4(&((const struct sockaddr_in *)address)->sin_addr);
    }
    const struct in6_addr *whole = &((const struct sockaddr_in6 *)address)->sin6_addr;
    if (IN6_IS_ADDR_V4MAPPED(whole)) {
        return of_ipv4(whole->s6_addr + 12);
    }
    uint64_t prefix;
    memcpy(&prefix, whole->s6_addr, sizeof prefix);
    return IN6_IS_ADDR_LOOPBACK(whole) ? TDI_LOCAL_ADDRESS : prefix ? be64toh(prefix) : IPV4_MARK;
}

tdi_count tdi_tally_add(tdi_tally *tally, tdi_address address, uint32_t share, uint32_t most) {
    pthread_mutex_lock(&tally->lock);
    uint32_t count = tdi_map_get(&tally->by_address, address);
    count = count == TDI_ABSENT ? 0 : count;
    tdi_count outcome = TDI_ALL_TAKEN;
    if (tally->total < most && share && count >= share && address != TDI_LOCAL_ADDRESS) {
        outcome = TDI_SHARE_TAKEN;
    } else if (tally->total < most && tdi_map_put(&tdi_heap, &tally->by_address, address, count + 1)) {
        outcome = TDI_COUNTED;
        tally->total++;
    }
    pthread_mutex_unlock(&tally->lock);
    return outcome;
}

void tdi_tally_remove(tdi_tally *tally, tdi_address address) {
    pthread_mutex_lock(&tally->lock);
    uint32_t count = tdi_map_get(&tally->by_address, address);
    if (count > 1) {
        tdi_map_put(&tdi_heap, &tally->by_address, address, count - 1);
    } else {
        tdi_map_remove(&tally->by_address, address);
    }
    tally->total--;
    pthread_mutex_unlock(&tally->lock);
}

void tdi_tally_free(tdi_tally *tally) {
    tdi_map_free(&tdi_heap, &tally->by_address);
}
