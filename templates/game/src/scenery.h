// Prefabs, which a scene places with "prefab": "gem", and a system with TD_SPAWN_PREFAB.
#pragma once

#include <tandem/tandem.h>

void gem(td_scene *s);
void tree(td_scene *s);
void rock(td_scene *s);
