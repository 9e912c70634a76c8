// Reads unoptimised LLVM assembly. There a value lives only within one C expression, and what is stored in a
// struct goes through an address that is named after the member.
#include "cli/lint/program.h"

#include "base/hash.h"
#include "cli/lint/assembly.h"
#include "files/disk.h"

#include <stdlib.h>
#include <string.h>

#define DESCRIPTOR "td_trait_of_"

typedef enum member { NO_MEMBER, TRAIT, TRUST, CALLBACKS, RUN, SIDE, DECLARE, REFEREE } member;

static const struct {
    const char *type, *name;
} members[] = {
    [TRAIT] = {"%struct.td_behaviour_def", "%trait"},
    [TRUST] = {"%struct.td_behaviour_def", "%trust"},
    [CALLBACKS] = {"%struct.td_behaviour_def", "%callbacks"},
    [RUN] = {"%struct.td_system_def", "%run"},
    [SIDE] = {"%struct.td_system_def", "%side"},
    [DECLARE] = {"%struct.td_scene_def", "%declare"},
    [REFEREE] = {"%struct.td_step", "%referee"},
};

// What is known of an instruction's result.
typedef struct value {
    uint32_t variable;  // The symbol that it points into, or TDI_ABSENT.
    uint32_t operation; // That gave it, or TDI_ABSENT if no call went into it.
    member member;      // That it points to.
} value;

static const value unknown = {TDI_ABSENT, TDI_ABSENT, NO_MEMBER};

typedef struct reader {
    tdi_program *program;
    tdi_assembly assembly;
    tdi_map statics;
    bool failed;

    uint32_t function; // Being read.
    TDI_ARRAY(value) values;
    tdi_map value_names;

    // The definitions being filled in, until the call that lists them.
    tdi_listing behaviour;
    uint32_t system_use;
    td_side system_side;
} reader;

typedef struct instruction {
    const char *line;
    const char *opcode; // And all that follows it.
    tdi_token result, callee;
    uint32_t first_use; // Of those that it makes.
    uint32_t operands;  // So far.
    value value;        // Of its result.
    member target;      // That its last operand points to.
} instruction;

#define APPEND(r, array, ...) ((r)->failed |= !TDI_PUSH(&tdi_heap, array, __VA_ARGS__), !(r)->failed)

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static uint64_t key_of(tdi_token token) {
    return tdi_hash(token.text, token.length, 0);
}

// ---- Symbols

// TDI_ABSENT when memory runs out.
static uint32_t symbol_for(reader *r, tdi_token token, bool is_static) {
    tdi_program *program = r->program;
    uint64_t key = key_of(token);
    tdi_map *names =
        is_static || tdi_map_get(&r->statics, key) != TDI_ABSENT ? &r->statics : &program->shared_names;
    if (tdi_map_get(names, key) == TDI_ABSENT) {
        tdi_symbol symbol = {.name = tdi_token_name(&r->assembly, token), .is_static = is_static};
        r->failed |= !symbol.name || !TDI_PUSH(&tdi_heap, &program->symbols, symbol) ||
                     !tdi_map_put(&tdi_heap, names, key, program->symbols.count - 1);
    }
    return tdi_map_get(names, key);
}

// Whether a word stands in the line before any string does.
static bool has_word(const char *line, const char *word) {
    return memmem(line, strcspn(line, "\""), word, strlen(word)) != NULL;
}

// The symbol that a line defines, or TDI_ABSENT. LLVM's own lists, such as of what is `used`, use nothing.
static uint32_t define(reader *r, const char *line) {
    bool is_function = starts_with(line, "define ");
    tdi_token name = {line, 0};
    if (!is_function && (line[0] != '@' || starts_with(line, "@llvm."))) {
        return TDI_ABSENT;
    }
    while (tdi_next_token(&name) && name.text[0] != '@') {
    }
    const char *words = is_function ? line : name.text + name.length;
    if (has_word(words, " external ") || has_word(words, " extern_weak ")) {
        return TDI_ABSENT;
    }
    uint32_t index = symbol_for(r, name, has_word(words, " internal ") || has_word(words, " private "));
    if (index != TDI_ABSENT && !r->program->symbols.items[index].is_defined) {
        tdi_symbol *symbol = &r->program->symbols.items[index];
        symbol->is_defined = true;
        symbol->source = tdi_source_of_line(&r->assembly, line);
        symbol->is_mutable = !is_function && has_word(words, " global ");
        symbol->is_thread_local = !is_function && has_word(words, " thread_local");
        symbol->is_view = is_function && tdi_takes_type(&r->assembly, line, "td_view");
    }
    return index;
}

static td_source source_of(reader *r, const char *line) {
    td_source source = tdi_source_of_line(&r->assembly, line);
    return source.file && source.line ? source : r->program->symbols.items[r->function].source;
}

// Returns the symbol, or TDI_ABSENT when memory runs out.
static uint32_t use(reader *r, tdi_token name, tdi_use_kind kind, const char *line) {
    tdi_use made = {r->function, symbol_for(r, name, false), kind, source_of(r, line)};
    return APPEND(r, &r->program->uses, made) ? made.used : TDI_ABSENT;
}

#define USE_FEATURE(r, feature, line) use(r, (tdi_token){"@" feature, sizeof(feature)}, TDI_NAMED, line)

static void read_initialiser(reader *r, const char *line) {
    tdi_token token = {line, 0};
    tdi_next_token(&token);
    while (tdi_next_token(&token)) {
        uint32_t used = token.text[0] == '@' ? use(r, token, TDI_NAMED, line) : TDI_ABSENT;
        if (used != TDI_ABSENT) {
            r->program->symbols.items[used].may_be_written = true;
        }
    }
}

// ---- Operands

static uint32_t operate(reader *r, const instruction *in, uint32_t callee, uint32_t right) {
    tdi_operation operation = {.callee = callee,
                               .left = in->value.operation,
                               .right = right,
                               .is_ordered =
                                   starts_with(in->opcode, "phi ") || starts_with(in->opcode, "select "),
                               .user = r->function,
                               .source = source_of(r, in->line)};
    return APPEND(r, &r->program->operations, operation) ? r->program->operations.count - 1 : TDI_ABSENT;
}

static bool calls(const instruction *in, const char *start) {
    return in->callee.text && starts_with(in->callee.text, start);
}

// An address is only read through, or is taken a step further, or else may be written through.
static void pass_address(reader *r, instruction *in, uint32_t variable) {
    if (starts_with(in->opcode, "getelementptr ") || calls(in, "@llvm.threadlocal.address")) {
        in->value.variable = variable;
    } else if (!starts_with(in->opcode, "load ") && !(calls(in, "@llvm.memcpy") && in->operands > 0)) {
        r->program->symbols.items[variable].may_be_written = true;
    }
}

// LLVM tells two values of one name apart by a number at the end.
static member member_of(tdi_token type, tdi_token result) {
    while (result.length > 0 && strchr("0123456789", result.text[result.length - 1])) {
        result.length--;
    }
    for (member m = TRAIT; m < TDI_COUNT(members); m++) {
        if (tdi_token_is(type, members[m].type) && tdi_token_is(result, members[m].name)) {
            return m;
        }
    }
    return NO_MEMBER;
}

static void read_operand(reader *r, instruction *in, tdi_token token) {
    if (starts_with(token.text, "%struct.")) {
        in->value.member = in->operands == 0 ? member_of(token, in->result) : in->value.member;
        return;
    }
    value operand = unknown;
    uint32_t index = tdi_map_get(&r->value_names, key_of(token));
    if (token.text[0] == '@' && token.text[token.length] == '(') {
        in->callee = token;
        use(r, token, TDI_CALLED, in->line);
        return;
    }
    if (token.text[0] == '@') {
        operand.variable = use(r, token, TDI_NAMED, in->line);
    } else if (index != TDI_ABSENT) {
        operand = r->values.items[index];
    }
    if (operand.variable != TDI_ABSENT) {
        pass_address(r, in, operand.variable);
    }
    if (operand.operation != TDI_ABSENT) {
        in->value.operation = in->value.operation == TDI_ABSENT
                                  ? operand.operation
                                  : operate(r, in, TDI_ABSENT, operand.operation);
    }
    in->target = operand.member;
    in->operands++;
}

// ---- What the game lists

// The C type of the first trait whose descriptor the instruction names, or NULL.
static const char *trait_in(const reader *r, const instruction *in) {
    for (uint32_t i = in->first_use; i < r->program->uses.count; i++) {
        const char *name = r->program->symbols.items[r->program->uses.items[i].used].name;
        if (starts_with(name, DESCRIPTOR)) {
            return name + strlen(DESCRIPTOR);
        }
    }
    return NULL;
}

// A side that is not a constant reads as TD_USUAL_SIDE.
static void read_store(reader *r, const instruction *in) {
    tdi_program *program = r->program;
    uint32_t named = in->first_use < program->uses.count ? in->first_use : TDI_ABSENT;
    td_side side = (td_side)strtol(in->opcode + strlen("store i32 "), NULL, 10);
    if (in->target == TRAIT) {
        r->behaviour.type = trait_in(r, in);
    } else if (in->target == TRUST) {
        r->behaviour.trust = side;
    } else if (in->target == CALLBACKS) {
        r->behaviour.has_callback = !starts_with(in->opcode, "store ptr null");
    } else if (in->target == RUN) {
        r->system_use = named;
    } else if (in->target == SIDE) {
        r->system_side = side;
    } else if (in->target == DECLARE && named != TDI_ABSENT) {
        program->symbols.items[program->uses.items[named].used].is_entry = true;
    }
}

static void list_system(reader *r) {
    if (r->system_use != TDI_ABSENT) {
        tdi_use *listed = &r->program->uses.items[r->system_use];
        listed->kind = r->system_side == TD_CLIENT ? TDI_GIVEN_TO_PAGE : listed->kind;
        r->program->symbols.items[listed->used].is_entry |= r->system_side != TD_CLIENT;
    }
    r->system_use = TDI_ABSENT;
    r->system_side = TD_USUAL_SIDE;
}

static void read_call(reader *r, instruction *in) {
    tdi_program *program = r->program;
    if (calls(in, "@td_list_system(")) {
        list_system(r);
    } else if (calls(in, "@td_list_behaviour(")) {
        r->behaviour.source = source_of(r, in->line);
        (void)(r->behaviour.type && APPEND(r, &program->behaviours, r->behaviour));
        r->behaviour = (tdi_listing){0};
    } else if (calls(in, "@td_on(")) {
        tdi_listing listener = {trait_in(r, in), .has_callback = true, .source = source_of(r, in->line)};
        (void)(listener.type && APPEND(r, &program->listeners, listener));
        for (uint32_t i = in->first_use + 1; i < program->uses.count; i++) {
            program->uses.items[i].kind = TDI_GIVEN_TO_PAGE;
        }
    }
    if (in->result.length) {
        in->value.operation = operate(r, in, symbol_for(r, in->callee, false), TDI_ABSENT);
    }
}

// ---- Functions

static void read_instruction(reader *r, const char *line) {
    instruction in = {.line = line, .opcode = line, .first_use = r->program->uses.count, .value = unknown};
    tdi_token token = {line, 0};
    if (line[0] == '%' && tdi_next_token(&token)) {
        in.result = token;
        in.opcode = token.text + token.length + strlen(" = ");
    }
    while (!r->failed && tdi_next_token(&token)) {
        read_operand(r, &in, token);
    }
    if (in.callee.text) {
        read_call(r, &in);
    } else if (starts_with(in.opcode, "store ")) {
        read_store(r, &in);
    } else if (has_word(in.opcode, " asm ")) {
        USE_FEATURE(r, TDI_INLINE_ASSEMBLY, line);
    }
    if (in.value.member == REFEREE) {
        USE_FEATURE(r, TDI_REFEREE, line);
    }
    // Only arithmetic is rounded, and its opcodes all start with an f: fadd, fmul and so on.
    if (in.opcode[0] == 'f' && in.opcode[1] != 'p' && has_word(in.opcode, " x86_fp80 ")) {
        USE_FEATURE(r, TDI_LONG_DOUBLE, line);
    }
    if (in.result.length && APPEND(r, &r->values, in.value)) {
        r->failed = !tdi_map_put(&tdi_heap, &r->value_names, key_of(in.result), r->values.count - 1);
    }
}

static void read_line(reader *r, const char *line) {
    uint32_t defined = define(r, line);
    const char *code = line + strspn(line, " ");
    if (defined != TDI_ABSENT) {
        r->function = defined;
        r->values.count = 0;
        tdi_map_clear(&r->value_names);
        if (line[0] == '@') {
            read_initialiser(r, line);
        }
    } else if (code != line && *code != '#' && r->function != TDI_ABSENT) {
        read_instruction(r, code);
    }
}

bool tdi_program_add(tdi_program *program, char *assembly) {
    reader r = {.program = program,
                .assembly.arena = &program->arena,
                .function = TDI_ABSENT,
                .system_use = TDI_ABSENT};
    r.failed = !tdi_assembly_open(&r.assembly, assembly);
    // A name can be used above its definition, and only that says whether it is static.
    for (uint32_t i = 0; !r.failed && i < r.assembly.lines.count; i++) {
        define(&r, r.assembly.lines.items[i]);
    }
    for (uint32_t i = 0; !r.failed && i < r.assembly.lines.count; i++) {
        read_line(&r, r.assembly.lines.items[i]);
    }
    tdi_assembly_free(&r.assembly);
    tdi_map_free(&tdi_heap, &r.statics);
    tdi_map_free(&tdi_heap, &r.value_names);
    TDI_FREE_ARRAY(&tdi_heap, &r.values);
    return !r.failed;
}

void tdi_program_free(tdi_program *program) {
    TDI_FREE_ARRAY(&tdi_heap, &program->symbols);
    TDI_FREE_ARRAY(&tdi_heap, &program->uses);
    TDI_FREE_ARRAY(&tdi_heap, &program->operations);
    TDI_FREE_ARRAY(&tdi_heap, &program->behaviours);
    TDI_FREE_ARRAY(&tdi_heap, &program->listeners);
    tdi_map_free(&tdi_heap, &program->shared_names);
    tdi_arena_free(&program->arena);
}
