#include "sample_scene.h"

void sample_scene(td_scene *s) {
    td_replicas(s); // Draws whatever systems spawn.
}
