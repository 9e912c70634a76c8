#include "cli/lint/assembly.h"

#include "files/disk.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool keep_node(tdi_assembly *assembly, const char *line) {
    char *rest;
    uint32_t number = (uint32_t)strtoul(line + 1, &rest, 10);
    if (!TDI_RESERVE(&tdi_heap, &assembly->nodes, (size_t)number + 1)) {
        return false;
    }
    assembly->nodes.items[number] = rest;
    assembly->nodes.count = number < assembly->nodes.count ? assembly->nodes.count : number + 1;
    return true;
}

bool tdi_assembly_open(tdi_assembly *assembly, char *text) {
    for (const char *line; (line = strsep(&text, "\n"));) {
        bool is_node = line[0] == '!' && isdigit((unsigned char)line[1]);
        if (!(is_node ? keep_node(assembly, line) : TDI_PUSH(&tdi_heap, &assembly->lines, line))) {
            return false;
        }
    }
    return TDI_RESERVE(&tdi_heap, &assembly->files, assembly->nodes.count);
}

void tdi_assembly_free(tdi_assembly *assembly) {
    TDI_FREE_ARRAY(&tdi_heap, &assembly->lines);
    TDI_FREE_ARRAY(&tdi_heap, &assembly->nodes);
    TDI_FREE_ARRAY(&tdi_heap, &assembly->files);
}

// ---- Names

// A quote within a string is written \22, so the next one ends it.
static const char *past_string(const char *quote) {
    const char *end = strchrnul(quote + 1, '"');
    return end + (*end != 0);
}

bool tdi_next_token(tdi_token *token) {
    const char *at = strpbrk(token->text + token->length, "@%\"");
    while (at && *at == '"') {
        at = strpbrk(past_string(at), "@%\"");
    }
    if (!at) {
        return false;
    }
    const char *end = at[1] == '"' ? past_string(at + 1) : at + 1;
    while (isalnum((unsigned char)*end) || (*end && strchr("-$._", *end))) {
        end++;
    }
    *token = (tdi_token){at, (size_t)(end - at)};
    return true;
}

bool tdi_token_is(tdi_token token, const char *text) {
    return strlen(text) == token.length && strncmp(token.text, text, token.length) == 0;
}

// A backslash is written twice, and any other byte that needs it as a backslash and two hex digits.
static char *unescape(tdi_arena *arena, const char *at, const char *end) {
    char *text = tdi_arena_alloc(arena, (size_t)(end - at) + 1);
    if (!text) {
        return NULL;
    }
    char *to = text;
    for (; at < end; at++) {
        if (at[0] == '\\' && at[1] != '\\' && end - at > 2) {
            *to++ = (char)strtoul((char[]){at[1], at[2], 0}, NULL, 16);
            at += 2;
        } else if (*at != '"') {
            *to++ = *at;
            at += *at == '\\';
        }
    }
    *to = 0;
    return text;
}

const char *tdi_token_name(tdi_assembly *assembly, tdi_token token) {
    return unescape(assembly->arena, token.text + 1, token.text + token.length);
}

// ---- Debug information

// What follows `label` in a line or a node, or NULL.
static const char *after(const char *text, const char *label) {
    for (const char *at = text; at && *at; at = *at == '"' ? past_string(at) : at + 1) {
        if (*at == *label && strncmp(at, label, strlen(label)) == 0) {
            return at + strlen(label);
        }
    }
    return NULL;
}

static const char *node_at(const tdi_assembly *assembly, const char *digits) {
    size_t number = digits ? strtoul(digits, NULL, 10) : SIZE_MAX;
    return number < assembly->nodes.count ? assembly->nodes.items[number] : NULL;
}

static const char *follow(const tdi_assembly *assembly, const char *node, const char *label) {
    return node_at(assembly, after(node, label));
}

// One header is "src/a.h" to one file and "src/sub/../a.h" to another.
static char *without_detours(char *path) {
    for (char *dots; path && (dots = strstr(path, "/../"));) {
        char *slash = memrchr(path, '/', (size_t)(dots - path));
        char *folder = slash ? slash + 1 : path;
        if (*folder == '.' || folder == dots) {
            break;
        }
        memmove(folder, dots + 4, strlen(dots + 4) + 1);
    }
    return path;
}

static const char *file_of(tdi_assembly *assembly, const char *node) {
    const char *digits = after(node, "file: !");
    const char *name = after(node_at(assembly, digits), "filename: ");
    if (!name) {
        return NULL;
    }
    const char **file = &assembly->files.items[strtoul(digits, NULL, 10)];
    if (!*file) {
        *file = without_detours(unescape(assembly->arena, name, past_string(name)));
    }
    return *file;
}

td_source tdi_source_of_line(tdi_assembly *assembly, const char *line) {
    const char *node = follow(assembly, line, "!dbg !");
    const char *variable = follow(assembly, node, "var: !");
    node = variable ? variable : node;
    const char *digits = after(node, "line: ");
    // An instruction's node leaves the file to its scope.
    const char *file = file_of(assembly, node);
    file = file ? file : file_of(assembly, follow(assembly, node, "scope: !"));
    return (td_source){file, digits ? (int)strtol(digits, NULL, 10) : 0};
}

static bool leads_to_type(const tdi_assembly *assembly, const char *node, const char *type) {
    for (; node; node = follow(assembly, node, "baseType: !")) {
        const char *name = after(node, "name: \"");
        if (name && strncmp(name, type, strlen(type)) == 0 && name[strlen(type)] == '"') {
            return true;
        }
    }
    return false;
}

bool tdi_takes_type(const tdi_assembly *assembly, const char *line, const char *type) {
    const char *function = follow(assembly, line, "!dbg !");
    const char *types = follow(assembly, follow(assembly, function, " type: !"), "types: !");
    // The first in the list, which no comma precedes, is what it returns.
    for (const char *at = after(types, ", !"); at; at = after(at, ", !")) {
        if (leads_to_type(assembly, node_at(assembly, at), type)) {
            return true;
        }
    }
    return false;
}
