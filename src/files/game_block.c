#include "files/game_block.h"

#include "files/disk.h"

#include <ctype.h>
#include <string.h>

#define BLANK " \t\f\v"

// ---- C's tokens, as far as it takes to tell code from comments, strings and directives

typedef struct token {
    const char *start, *end; // A directive is one token, up to the end of its line.
    int conditions;          // The #if blocks around it.
} token;

static size_t splice_at(const char *at) {
    return strncmp(at, "\\\n", 2) == 0 ? 2 : strncmp(at, "\\\r\n", 3) == 0 ? 3 : 0;
}

static bool ends_line(const char *at) {
    return !*at || *at == '\r' || *at == '\n';
}

// Past blanks and comments, up to the next token or the end of the line.
static const char *skip_blanks(const char *at) {
    for (at += strspn(at, BLANK); splice_at(at) || strncmp(at, "/*", 2) == 0; at += strspn(at, BLANK)) {
        const char *close = splice_at(at) ? NULL : strstr(at + 2, "*/");
        at = splice_at(at) ? at + splice_at(at) : close ? close + 2 : strchr(at, 0);
    }
    if (strncmp(at, "//", 2) == 0) {
        while (!ends_line(at)) {
            at += splice_at(at) ? splice_at(at) : 1;
        }
    }
    return at;
}

static bool is_in_word(char c) {
    return isalnum((unsigned char)c) || c == '_' || (c & 0x80);
}

// Text under `#if 0` may leave a quote open, and then the line's end closes it.
static const char *skip_token(const char *at) {
    char first = *at++;
    if (first == '"' || first == '\'') {
        while (!ends_line(at) && *at != first) {
            at += splice_at(at) ? splice_at(at) : at[0] == '\\' && at[1] ? 2 : 1;
        }
        return at + (*at == first);
    }
    while (is_in_word(first) && is_in_word(*at)) {
        at++;
    }
    return at;
}

// What follows the name, if the token is a directive whose name starts so. Otherwise NULL.
static const char *directive(token t, const char *name) {
    const char *word = *t.start == '#' ? skip_blanks(t.start + 1) : "";
    return strncmp(word, name, strlen(name)) == 0 ? skip_blanks(word + strlen(name)) : NULL;
}

// Moves on to the next token, and returns false at the end of the text.
static bool advance(token *t) {
    const char *at = skip_blanks(t->end);
    while (*at && ends_line(at)) {
        at = skip_blanks(at + 1);
    }
    t->start = at;
    t->end = *at ? skip_token(at) : at;
    while (*at == '#' && !ends_line(t->end = skip_blanks(t->end))) {
        t->end = skip_token(t->end);
    }
    t->conditions += (directive(*t, "if") != NULL) - (directive(*t, "endif") != NULL);
    return *at != 0;
}

static bool is(token t, const char *text) {
    return (size_t)(t.end - t.start) == strlen(text) && strncmp(t.start, text, strlen(text)) == 0;
}

static bool advance_to(token *t, const char *text) {
    return advance(t) && is(*t, text);
}

// ---- Finding the places

typedef struct block {
    token name, builder, brace;
    const char *includes_end; // Of the #include to follow, or NULL.
} block;

static const char *end_of_line(const char *source, int line) {
    const char *at = strchrnul(source, '\n');
    while (--line > 0 && *at) {
        at = strchrnul(at + 1, '\n');
    }
    return at;
}

// The game's own headers go together, if it has any. One within braces holds data, and is passed over.
static bool find_block(const char *source, int line, block *found) {
    const char *limit = end_of_line(source, line);
    const char *own_end = NULL;
    const char *any_end = NULL;
    int depth = 0;
    *found = (block){0};
    for (token t = {.end = source}; advance(&t) && t.start < limit;) {
        const char *included = t.conditions == 0 && depth == 0 ? directive(t, "include") : NULL;
        own_end = included && *included == '"' ? t.end : own_end;
        any_end = included ? t.end : any_end;
        depth += t.conditions == 0 ? is(t, "{") - is(t, "}") : 0;
        block b = {.name = t, .builder = t, .includes_end = own_end ? own_end : any_end};
        if (is(t, "TD_GAME") && advance_to(&b.builder, "(") && advance(&b.builder)) {
            b.brace = b.builder;
            *found = advance_to(&b.brace, ")") && advance_to(&b.brace, "{") ? b : *found;
        }
    }
    return found->name.start != NULL;
}

// The first and last tokens of the last statement that starts with `macro` and always runs. Both are the
// block's brace if there is none.
static void find_statement(const block *b, const char *macro, token *first, token *last) {
    *first = *last = b->brace;
    token opening = {0}; // Of the statement being read, if it is such a one.
    bool is_between = true;
    int depth = 1;
    for (token t = b->brace; depth > 0 && advance(&t);) {
        if (t.conditions != b->brace.conditions || *t.start == '#') {
            continue;
        }
        opening = is_between && depth == 1 && strncmp(t.start, macro, strlen(macro)) == 0 ? t : opening;
        depth += is(t, "{") + is(t, "(") - is(t, "}") - is(t, ")");
        is_between = is(t, ";") || is(t, "}");
        if (opening.start && depth == 1 && is(t, ";")) {
            *first = opening;
            *last = t;
            opening = (token){0};
        }
    }
}

// ---- Writing

static const char *start_of_line(const char *source, const char *at) {
    while (at > source && !ends_line(at - 1)) {
        at--;
    }
    return at;
}

static void put_span(tdi_writer *writer, const char *start, const char *end) {
    tdi_put(writer, start, (size_t)(end - start));
}

bool tdi_add_to_game_block(tdi_writer *amended, const char *source, const tdi_game_addition *addition) {
    const char *code = tdi_skip_byte_order_mark(source);
    block b;
    if (!find_block(code, addition->line, &b)) {
        return false;
    }
    const char *newline = source[strcspn(source, "\r\n")] == '\r' ? "\r\n" : "\n";
    const char *at = b.includes_end ? b.includes_end : b.name.start;
    put_span(amended, source, at);
    tdi_print(amended, "%s#include \"%s\"%s", newline, addition->header, b.includes_end ? "" : newline);

    token first;
    token last;
    find_statement(&b, addition->macro, &first, &last);
    if (is(first, "{")) {
        find_statement(&b, "TD_", &first, &last);
    }
    bool has_own_line = ends_line(skip_blanks(last.end));
    const char *place = has_own_line ? skip_blanks(last.end) : last.end;
    put_span(amended, at, place);
    if (has_own_line) {
        const char *line = start_of_line(code, first.start);
        tdi_print(amended, "%s%.*s%s", newline, (int)strspn(line, BLANK), line, is(first, "{") ? "    " : "");
    }
    tdi_print(amended, "%s%s(%.*s, %s);%s", has_own_line ? "" : " ", addition->macro,
              (int)(b.builder.end - b.builder.start), b.builder.start, addition->symbol, place);
    return true;
}
