// Holds docs/protocol.md to the real wire. Its example is put into bytes by its own rules, with nothing of
// the engine's encoders, and played against a room.
#include "net/greeting.h"
#include "net/host_state.h"
#include "net/update.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tandem/tandem.h>

TD_TRAIT(Lamp, "lamp", TD_U8(watts, 40), TD_BOOL(isLit, false));
TD_EVENT(Smashed, "smashed", TD_STRING(sound, ""));

static const td_entity LAMP = {1, 1};

static void tendLamp(const td_step *step) {
    if (step->number == 6 || step->number == 9) {
        TD_SET(step->world, LAMP, td_transform, .position = {0.75f + step->number / 12.0f, 0, 0});
    } else if (step->number == 12) {
        td_destroy(step->world, LAMP);
        TD_EMIT(step, TD_TO_ALL, Smashed, .sound = "pop");
    }
}

TD_PLUGIN(lamp_plugin, b, .name = "lamp", .description = "The game of the protocol's example.") {
    TD_LIST_TRAIT(b, Lamp);
    TD_LIST_TRAIT(b, Smashed);
    TD_SYSTEM(b, TD_RULES, tendLamp);
}

static void list_parts(td_builder *b) {
    TD_USE_PLUGIN(b, lamp_plugin);
}

static const td_allocator heap;
static char *page;

// ---- The example's notation

typedef struct message {
    uint8_t bytes[256];
    bool is_any[256]; // The room chooses these bytes.
    size_t bits;
} message;

typedef struct script {
    const char *at;
    const tdi_wire *wire;
    char word[32];
    uint64_t next_row;
} script;

// "" at the end of the block.
static const char *next_word(script *s) {
    while (*(s->at += strspn(s->at, " \n")) == '#') {
        s->at = strchr(s->at, '\n');
    }
    size_t length = *s->at == '`' ? 0 : strcspn(s->at, " \n");
    assert_true(length < sizeof s->word);
    memcpy(s->word, s->at, length);
    s->word[length] = 0;
    s->at += length;
    return s->word;
}

static void put_bits(message *m, uint64_t value, uint64_t count) {
    for (uint64_t i = 0; i < count; i++, m->bits++) {
        assert_true(m->bits < 8 * sizeof m->bytes);
        m->bytes[m->bits / 8] |= (uint8_t)((value >> i & 1) << m->bits % 8);
    }
}

static void put_varint(message *m, uint64_t value) {
    for (; value >= 128; value >>= 7) {
        put_bits(m, value | 128, 8);
    }
    put_bits(m, value, 8);
}

// A cell of the page's table of rungs.
static uint64_t rung_cell(const char *row, uint32_t rung) {
    const char *at = strstr(page, row);
    assert_non_null(at);
    for (uint32_t i = 0; i <= rung; i++) {
        at = strchr(at + 1, '|');
    }
    return strtoull(at + 1, NULL, 10);
}

static void put_number(message *m, uint64_t value) {
    uint32_t rung = 0;
    while (value - rung_cell("| first |", rung) >= UINT64_C(1) << rung_cell("| width |", rung)) {
        rung++;
    }
    put_bits(m, UINT64_C(1) << rung, rung + 1);
    put_bits(m, value - rung_cell("| first |", rung), rung_cell("| width |", rung));
}

static uint64_t wire_number(const script *s) {
    for (uint32_t i = 0; i < s->wire->traits.count; i++) {
        if (strcmp(s->wire->traits.items[i].trait->name, s->word) == 0) {
            return i;
        }
    }
    fail_msg("the game sends no '%s'", s->word);
    return 0;
}

static bool is(const char *word, const char *other) {
    return strcmp(word, other) == 0;
}

static bool put_in_bytes(message *m, const script *s, const char *kind, int64_t value) {
    if (is(kind, "u8")) {
        put_bits(m, (uint64_t)value, 8);
    } else if (is(kind, "varint") || is(kind, "wire")) {
        put_varint(m, is(kind, "wire") ? wire_number(s) : (uint64_t)value);
    } else if (is(kind, "signed")) {
        put_varint(m, (uint64_t)(value < 0 ? -2 * value - 1 : 2 * value));
    } else if (is(kind, "zeros") || is(kind, "any")) {
        memset(m->is_any + m->bits / 8, is(kind, "any"), (size_t)value);
        m->bits += 8 * (size_t)value;
    } else {
        return false;
    }
    return true;
}

static void put_in_bits(message *m, script *s, const char *kind, int64_t value) {
    if (is(kind, "number")) {
        put_number(m, (uint64_t)value);
    } else if (is(kind, "integer")) {
        put_number(m, (uint64_t)(value < 0 ? -2 * value - 1 : 2 * value));
    } else if (is(kind, "row") || is(kind, "event")) {
        put_number(m, wire_number(s) + 1 - s->next_row);
        s->next_row = is(kind, "row") ? wire_number(s) + 1 : 0;
    } else {
        bool is_text = is(kind, "text");
        assert_true(is_text || is(kind, "flags"));
        if (is_text) {
            put_number(m, strlen(s->word));
        }
        for (const char *letter = s->word; *letter; letter++) {
            put_bits(m, (uint8_t)*letter, is_text ? 8 : 1);
        }
    }
}

// Up to the end of the block, or of the brackets that it is in.
static message read_message(script *s) {
    message m = {0};
    while (*next_word(s) && !is(s->word, "]")) {
        char kind[sizeof s->word];
        memcpy(kind, s->word, sizeof kind);
        if (is(kind, "[")) {
            message inner = read_message(s);
            put_varint(&m, inner.bits / 8);
            memcpy(m.bytes + m.bits / 8, inner.bytes, inner.bits / 8);
            memcpy(m.is_any + m.bits / 8, inner.is_any, inner.bits / 8);
            m.bits += inner.bits;
        } else if (is(kind, "end")) {
            put_number(&m, s->next_row = 0);
        } else if (is(kind, "digest")) {
            put_bits(&m, s->wire->digest, 64);
        } else {
            int64_t value = strtoll(next_word(s), NULL, 10);
            if (!put_in_bytes(&m, s, kind, value)) {
                put_in_bits(&m, s, kind, value);
            }
        }
    }
    m.bits = (m.bits + 7) / 8 * 8;
    return m;
}

// ---- The tests

static bool keep(void *context, td_bytes bytes) {
    tdi_writer *sent = context;
    assert_int_equal(sent->size, 0); // One write for each frame.
    tdi_put(sent, bytes.data, bytes.size);
    return true;
}

static void assert_next_frame_is(tdi_host *host, tdi_writer *sent, message expected) {
    tdi_writer_clear(sent);
    for (int i = 0; i < 3; i++) {
        assert_true(tdi_host_before_step(host, NULL) && td_world_step(host->world, NULL) &&
                    tdi_host_after_step(host, NULL));
    }
    for (size_t i = 0; i < sent->size && i < sizeof expected.bytes; i++) {
        expected.bytes[i] = expected.is_any[i] ? sent->data[i] : expected.bytes[i];
    }
    if (sent->size != expected.bits / 8 || memcmp(sent->data, expected.bytes, sent->size) != 0) {
        for (size_t i = 0; i < sent->size && i < sizeof expected.bytes; i++) {
            print_error(sent->data[i] == expected.bytes[i] ? "%02x " : "%02x(not %02x) ", sent->data[i],
                        expected.bytes[i]);
        }
        fail_msg("frame %d is not the %zu bytes that the page gives", (int)host->frame, expected.bits / 8);
    }
}

static void draw_zeros(void *context, void *secret, size_t size) {
    (void)context;
    memset(secret, 0, size);
}

static void a_room_answers_the_examples_client_as_the_example_says(void **state) {
    (void)state;
    td_game *game = td_game_create(TD_GAME_DEF(list_parts), NULL);
    td_world *world = td_world_create(TD_WORLD_DEF(.game = game, .role = TD_ROLE_ROOM), NULL);
    TD_SET(world, td_spawn(world), Lamp, .isLit = true);
    TD_SET(world, LAMP, td_transform, .position = {1, 0, 0});
    tdi_host *host = tdi_host_create(
        &TDI_HOST_DEF(.world = world, .max_players = 1, .doorkeeper.draw_secret = draw_zeros), NULL);
    tdi_writer sent = {.allocator = &heap};
    tdi_peer *peer = tdi_host_connect(host, (td_sink){keep, &sent}, 0);

    script s = {.at = page, .wire = &host->wire};
    while ((s.at = strstr(s.at, "```"))) {
        s.at += 3;
        if (strncmp(s.at, "client\n", 7) == 0) {
            next_word(&s);
            message said = read_message(&s);
            tdi_host_receive(host, peer, (td_bytes){said.bytes, said.bits / 8});
        } else if (strncmp(s.at, "room\n", 5) == 0) {
            next_word(&s);
            assert_next_frame_is(host, &sent, read_message(&s));
        }
    }
    assert_int_equal(host->frame, 5);
    assert_true(TD_GET(world, td_seat(world, 1), td_input).jump);
    tdi_writer_free(&sent);
    tdi_host_destroy(host);
    td_world_destroy(world);
    td_game_destroy(game);
}

static void the_table_of_rungs_is_the_engines(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 2 * 9; i++) {
        uint64_t value =
            rung_cell("| first |", i / 2) + i % 2 * ((UINT64_C(1) << rung_cell("| width |", i / 2)) - 1);
        message written = {0};
        put_number(&written, value);
        tdi_cursor bytes = tdi_cursor_over((td_bytes){written.bytes, (written.bits + 7) / 8});
        assert_int_equal(tdi_take_number(&(tdi_bit_reader){.bytes = &bytes}), value);
        assert_true(!bytes.failed && !bytes.left);
    }
}

static void assert_has_row(int number, const char *start) {
    char row[64];
    (void)snprintf(row, sizeof row, "\n| %d | %s", number, start);
    if (!strstr(page, row)) {
        fail_msg("the page lacks the row%s", row);
    }
}

static void each_ending_section_and_entry_is_listed_under_its_number(void **state) {
    (void)state;
    for (int i = 0; i < TDI_ENDING_COUNT; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "`%s`", tdi_ending_name(i));
        assert_has_row(i, name);
    }
    static const char *const sections[TDI_SECTIONS] = {
        [TDI_SECTION_CLOCK] = "clock",     [TDI_SECTION_PREDICTED] = "predicted",
        [TDI_SECTION_RULINGS] = "rulings", [TDI_SECTION_JOURNAL] = "journal",
        [TDI_SECTION_SPARKS] = "sparks",   [TDI_SECTION_RECORD] = "record"};
    for (int i = 0; i < TDI_SECTIONS; i++) {
        assert_has_row(i, sections[i] ? sections[i] : "(a new section)");
    }
    static const char *const entries[] = {
        [TDI_ENTRY_STEADY] = "steady", [TDI_ENTRY_CHANGED] = "changed", [TDI_ENTRY_NOTHING] = "nothing",
        [TDI_ENTRY_WHOLE] = "whole",   [TDI_ENTRY_REFRESH] = "refresh", [TDI_ENTRY_LEFT] = "left",
        [TDI_ENTRY_DIED] = "died"};
    for (int i = 0; i <= TDI_ENTRY_DIED; i++) {
        assert_has_row(i, entries[i]);
    }
}

int main(void) {
    FILE *file = fopen(TEST_SOURCE_DIR "/docs/protocol.md", "r");
    if (!file || getdelim(&page, &(size_t){0}, 0, file) < 0) {
        perror("docs/protocol.md");
        return 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_room_answers_the_examples_client_as_the_example_says),
        cmocka_unit_test(the_table_of_rungs_is_the_engines),
        cmocka_unit_test(each_ending_section_and_entry_is_listed_under_its_number),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free(page);
    (void)fclose(file);
    return failures;
}
