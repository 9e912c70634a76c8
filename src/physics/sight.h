// What the camera and the pointer meet among the world's bodies. Asking changes nothing.
#pragma once

#include <tandem/player.h>

#define TDI_CAMERA_RADIUS 0.2f // Metres. It covers the corners of the near plane.
#define TDI_POINTER_REACH 200  // Metres.

// How far a camera can go from `from` along the unit `way`, up to `distance`, before it meets a fixed or
// kinematic collider that would stop the local player. It passes behind poles.
float tdi_camera_clearance(td_world *world, td_vec3 from, td_vec3 way, float distance);

// Where a ray along the unit `way` first meets a collider or a walker other than the local player's. It
// starts `skipped` metres along, so that nothing between a camera and its subject is pointed at.
td_vec3 tdi_pointed_at(td_world *world, td_vec3 from, td_vec3 way, float skipped);
