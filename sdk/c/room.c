// The map, the log, the step and random numbers.
#include "loans.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

td_spawn_points td_mod_spawn_points(void) {
    wit_map_list_spawn_point_t found;
    wit_map_spawn_points(&found);
    td_spawn_point *points = tdi_lend_memory(found.len * sizeof *points);
    for (size_t i = 0; i < found.len; i++) {
        wit_vec3_t at = found.ptr[i].position;
        points[i] = (td_spawn_point){{at.x, at.y, at.z}, found.ptr[i].yaw};
    }
    size_t count = found.len;
    wit_map_list_spawn_point_free(&found);
    return (td_spawn_points){points, count};
}

uint64_t td_mod_step(void) {
    return wit_room_step();
}

uint32_t td_mod_random_below(uint32_t bound) {
    return bound ? (uint32_t)(wit_room_random() % bound) : 0;
}

float td_mod_random_between(float low, float high) {
    return low + (high - low) * ((float)(wit_room_random() >> 40) / (1 << 24));
}

static const char *format_text(const char *format, va_list values) {
    va_list again;
    va_copy(again, values);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t size = length > 0 ? (size_t)length + 1 : 1;
    char *text = tdi_lend_memory(size);
    (void)vsnprintf(text, size, format, values);
    return text;
}

const char *td_mod_format(const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *text = format_text(format, values);
    va_end(values);
    return text;
}

void td_mod_log(const char *format, ...) {
    va_list values;
    va_start(values, format);
    server_mod_string_t line;
    server_mod_string_set(&line, format_text(format, values));
    va_end(values);
    wit_room_log(&line);
}
