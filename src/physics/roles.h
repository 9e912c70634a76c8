// What a body is to walkers and queries. Each body carries one of these as its role in Rapier.
#pragma once

enum {
    // The first four are the TD_FIND bits.
    TDI_ROLE_FIXED = 1 << 0,
    TDI_ROLE_MOVING = 1 << 1, // kinematic: it shoves a walker
    TDI_ROLE_LOOSE = 1 << 2,  // dynamic here or on another machine: it blocks a walker, who pushes it
    TDI_ROLE_WALKER = 1 << 3,
    TDI_ROLE_BLOCKER = 1 << 4, // a walker that is `solid`

    TDI_ROLES_SOLID = TDI_ROLE_FIXED | TDI_ROLE_MOVING | TDI_ROLE_LOOSE,
    TDI_ROLES_WALKER = TDI_ROLE_WALKER | TDI_ROLE_BLOCKER,
    TDI_ROLES_IN_THE_WAY = TDI_ROLES_SOLID | TDI_ROLE_BLOCKER,
    TDI_ROLES_YIELDING = TDI_ROLE_LOOSE | TDI_ROLE_BLOCKER, // they block a walker but never shove it

    // A sensor's role is that of a solid of its kind, shifted by this.
    TDI_SENSOR_SHIFT = 5,
    TDI_ROLES_SENSOR = TDI_ROLES_SOLID << TDI_SENSOR_SHIFT,
    TDI_ROLES_STILL = TDI_ROLE_FIXED | TDI_ROLE_FIXED << TDI_SENSOR_SHIFT,
};
