#pragma once

#include <tandem/tandem.h>

void sample_scene(td_scene *s);
