#include "files/tiled/cells.h"

#include "files/tiled/reading.h"

#include <errno.h>
#include <math.h>
#include <sodium.h>
#include <string.h>
#include <zstd.h>

#define ZLIB_CONST
#include <zlib.h>

static bool read_numbers(const tdi_at *data, uint32_t *cells, size_t count) {
    if (!tdi_expect(data, cJSON_IsArray(data->value), "a list of tiles")) {
        return false;
    }
    if ((size_t)cJSON_GetArraySize(data->value) != count) {
        return tdi_refuse(data, "it has %d tiles, and the layer has room for %zu",
                          cJSON_GetArraySize(data->value), count);
    }
    TDI_EACH_CHILD(cell, data) {
        double number = cJSON_IsNumber(cell.value) ? cell.value->valuedouble : -1;
        if (!tdi_expect(&cell, number >= 0 && number <= UINT32_MAX && number == floor(number),
                        "a tile's number")) {
            return false;
        }
        cells[cell.index] = (uint32_t)number;
    }
    return true;
}

// Each of these returns whether the bytes held exactly `size`. If memory ran out, errno says so.

static bool copy(td_bytes packed, void *cells, size_t size) {
    return packed.size == size && memcpy(cells, packed.data, size);
}

static bool inflate_all(td_bytes packed, void *cells, size_t size) {
    enum { EITHER_HEADER = 32 };
    z_stream stream = {
        .next_in = packed.data, .avail_in = (uInt)packed.size, .next_out = cells, .avail_out = (uInt)size};
    bool is_whole = inflateInit2(&stream, MAX_WBITS + EITHER_HEADER) == Z_OK &&
                    inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
    inflateEnd(&stream);
    return is_whole;
}

static bool unzstd(td_bytes packed, void *cells, size_t size) {
    return ZSTD_decompress(cells, size, packed.data, packed.size) == size;
}

static const struct compression {
    const char *name;
    bool (*unpack)(td_bytes packed, void *cells, size_t size);
} COMPRESSIONS[] = {{"", copy}, {"zlib", inflate_all}, {"gzip", inflate_all}, {"zstd", unzstd}};

static bool read_base64(const tdi_at *data, const struct compression *compression, uint32_t *cells,
                        size_t count) {
    const char *text = "";
    if (!tdi_read_text(data, &text)) {
        return false;
    }
    size_t length = strlen(text);
    uint8_t *bytes = tdi_alloc(&tdi_heap, length + 1);
    if (!bytes) {
        return tdi_out_of_memory(data->error);
    }
    size_t size = 0;
    errno = 0;
    bool ok =
        (sodium_base642bin(bytes, length, text, length, " \t\r\n", &size, NULL,
                           sodium_base64_VARIANT_ORIGINAL) == 0 ||
         tdi_refuse(data, "this is not base64")) &&
        (compression->unpack((td_bytes){bytes, size}, cells, count * sizeof *cells) ||
         (errno == ENOMEM ? tdi_out_of_memory(data->error)
                          : tdi_refuse(data, "this is not %s data for the layer's %zu tiles",
                                       *compression->name ? compression->name : "uncompressed", count)));
    tdi_free(&tdi_heap, bytes);
    return ok;
}

bool tdi_read_cells(const tdi_at *layer, uint32_t *cells, size_t count) {
    tdi_at data = tdi_member(layer, "data");
    tdi_at encoding_at = tdi_member(layer, "encoding");
    tdi_at compression_at = tdi_member(layer, "compression");
    const char *encoding = "csv";
    const char *compression = "";
    if (!data.value) {
        return tdi_refuse(layer, "the key 'data' is missing");
    }
    if (!tdi_read_text(&encoding_at, &encoding) || !tdi_read_text(&compression_at, &compression)) {
        return false;
    }
    if (strcmp(encoding, "csv") == 0) {
        return read_numbers(&data, cells, count);
    }
    if (strcmp(encoding, "base64") != 0) {
        return tdi_refuse(layer, "the encoding '%.40s' is not supported; choose CSV or Base64", encoding);
    }
    for (size_t i = 0; i < TDI_COUNT(COMPRESSIONS); i++) {
        if (strcmp(COMPRESSIONS[i].name, compression) == 0) {
            return read_base64(&data, &COMPRESSIONS[i], cells, count);
        }
    }
    return tdi_refuse(layer, "the compression '%.40s' is not supported; choose zlib, gzip or zstd",
                      compression);
}
