#include "dev/json.h"

#include "schema/json.h"

static void separate(tdi_writer *json) {
    uint8_t last = json->size ? json->data[json->size - 1] : '[';
    if (last != '[' && last != '{') {
        tdi_put_u8(json, ',');
    }
}

void tdi_json_next(tdi_writer *json, const char *format, ...) {
    separate(json);
    va_list values;
    va_start(values, format);
    tdi_vprint(json, format, values);
    va_end(values);
}

void tdi_json_text(tdi_writer *json, const char *key, const char *text) {
    separate(json);
    if (key) {
        tdi_print(json, "\"%s\":", key);
    }
    tdi_json_string(json, text ? text : "");
}

void tdi_json_bool(tdi_writer *json, const char *key, bool value) {
    tdi_json_next(json, "\"%s\":%s", key, value ? "true" : "false");
}
