#pragma once

#include <tandem/tandem.h>

/// The ground, whose top is at y = 0, and the scenery along a paved street that runs down the z axis.
void village(td_scene *s);
