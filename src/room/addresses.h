// Where connections come from, for the limits on each address.
#pragma once

#include "base/map.h"

#include <pthread.h>
#include <sys/socket.h>

// An IPv4 address, or the first half of an IPv6 one, since a subscriber has all of the second.
typedef uint64_t tdi_address;

// Any loopback address. A proxy connects from there for everyone, so no limit applies.
#define TDI_LOCAL_ADDRESS ((tdi_address)0)

tdi_address tdi_address_of(const struct sockaddr *address);

// How many of something there are, in all and from each address. Zeroed, there are none. Any thread may use
// it.
typedef struct tdi_tally {
    pthread_mutex_t lock;
    tdi_map by_address;
    _Atomic uint32_t total;
} tdi_tally;

typedef enum tdi_count { TDI_COUNTED, TDI_ALL_TAKEN, TDI_SHARE_TAKEN } tdi_count;

// Counts one more, unless there are `most` or the address has `share` already. A share of 0 is any number.
tdi_count tdi_tally_add(tdi_tally *tally, tdi_address address, uint32_t share, uint32_t most);
void tdi_tally_remove(tdi_tally *tally, tdi_address address);
void tdi_tally_free(tdi_tally *tally);
