// The sandbox: Wasmtime, seen as plain C values. It is a library of its own (src/mods/sandbox), which is
// loaded with the first mod. It knows the types of wit/host.wit, and none of the rules.
#pragma once

#include <tandem/math.h>

#define TDI_MAX_MOD_TEXT 256 // Bytes.
#define TDI_MAX_MOD_FIELDS 100
#define TDI_MAX_MOD_ARGUMENTS 4

// UTF-8, of any length, with no terminator. It may hold zeros.
typedef struct tdi_text {
    const char *data;
    size_t size;
} tdi_text;

// These two are in the order of their cases in the WIT.
typedef enum tdi_value_kind {
    TDI_VALUE_NUMBER,
    TDI_VALUE_BOOLEAN,
    TDI_VALUE_TEXT,
    TDI_VALUE_VEC3,
    TDI_VALUE_QUAT,
    TDI_VALUE_RGBA,
    TDI_VALUE_KINDS,
} tdi_value_kind;

typedef enum tdi_refusal_code {
    TDI_NOT_PERMITTED,
    TDI_UNKNOWN_NAME,
    TDI_GONE,
    TDI_NO_PLAYER,
    TDI_MISSING_PART,
    TDI_MISSING_COMPONENT,
    TDI_BAD_VALUE,
} tdi_refusal_code;

static inline const char *tdi_value_kind_name(tdi_value_kind kind) {
    static const char *const names[TDI_VALUE_KINDS + 1] = {"number", "boolean", "text", "vec3",
                                                           "quat",   "rgba",    "none"};
    return names[kind];
}

typedef struct tdi_field_value {
    uint32_t field;
    tdi_value_kind kind;
    union {
        double number;
        bool boolean;
        tdi_text text;
        float floats[4];
    };
} tdi_field_value;

typedef struct tdi_spawn_point {
    td_vec3 position;
    float yaw;
} tdi_spawn_point;

// A type in the WIT, and the member of tdi_datum that holds it. A resource is the host's number for it,
// from 1.
typedef enum tdi_wit {
    TDI_WIT_NOTHING,
    TDI_WIT_U32,             // u32
    TDI_WIT_HANDLE,          // u32
    TDI_WIT_BORROWED_HANDLE, // u32
    TDI_WIT_PLAYER,          // u32
    TDI_WIT_BORROWED_PLAYER, // u32
    TDI_WIT_MAYBE_HANDLE,    // u32, or 0
    TDI_WIT_U64,             // u64
    TDI_WIT_F32,             // f32
    TDI_WIT_BOOL,            // boolean
    TDI_WIT_TEXT,            // text
    TDI_WIT_VEC3,            // vec3
    TDI_WIT_SPAWN_POINT,     // point
    TDI_WIT_SUBJECT,         // subject
    TDI_WIT_HANDLES,         // list of uint32_t
    TDI_WIT_SPAWN_POINTS,    // list of tdi_spawn_point
    // As arguments these two hold their first TDI_MAX_MOD_FIELDS items, whatever their count.
    TDI_WIT_FIELD_VALUES, // list of tdi_field_value
    TDI_WIT_FIELD_IDS,    // the same, with only `field` set
} tdi_wit;

typedef union tdi_datum {
    uint32_t u32;
    uint64_t u64;
    float f32;
    bool boolean;
    tdi_text text;
    td_vec3 vec3;
    tdi_spawn_point point;
    struct {
        uint32_t handle;
        const char *id; // Or NULL.
    } subject;
    struct {
        void *items;
        size_t count;
    } list;
} tdi_datum;

// A mod's call to the host.
typedef struct tdi_call {
    void *context; // Its instance's.
    tdi_datum arguments[TDI_MAX_MOD_ARGUMENTS], result;
    uint64_t fuel;         // What the call costs. The host adds for work that the arguments do not show.
    tdi_refusal_code code; // With `error`, why it was refused.
    bool is_fatal;         // It is not refused: the mod traps, with `error`.
    td_error error;
} tdi_call;

typedef struct tdi_import {
    const char *interface, *name;
    bool (*run)(tdi_call *call); // False to refuse.
    tdi_wit parameters[TDI_MAX_MOD_ARGUMENTS], result;
    bool may_refuse; // The result is wrapped in a `result<_, error>`.
} tdi_import;

// It must outlive what is compiled with it.
typedef struct tdi_imports {
    const tdi_import *items; // Those of one interface stand together.
    size_t count;
    void (*drop)(void *context, uint32_t resource);
} tdi_imports;

typedef enum tdi_export {
    TDI_INIT,
    TDI_ON_JOIN,
    TDI_ON_LEAVE,
    TDI_ON_TICK,
    TDI_ON_INTERACT,
    TDI_ON_CONTACT,
    TDI_EXPORTS,
} tdi_export;

typedef struct tdi_component tdi_component;
typedef struct tdi_instance tdi_instance;

typedef struct tdi_instance_def {
    void *context;
    uint64_t fuel; // For starting, and for the calls until the first refuelling.
    uint32_t memory_mib, handles;
} tdi_instance_def;

// An error's message says what the mod did, such as "it ran out of fuel".
typedef struct tdi_sandbox {
    // Any thread may compile. NULL on failure.
    tdi_component *(*compile)(td_bytes wasm, const tdi_imports *imports, td_error *error);
    void (*free_component)(tdi_component *component);

    // An instance may outlive its component. NULL on failure.
    tdi_instance *(*instantiate)(const tdi_component *component, const tdi_instance_def *def,
                                 td_error *error);
    void (*free_instance)(tdi_instance *instance);

    void (*refuel)(tdi_instance *instance, uint64_t fuel);

    // After a failure the instance is good only for freeing.
    bool (*call)(tdi_instance *instance, tdi_export which, const tdi_datum *arguments, td_error *error);
} tdi_sandbox;

// The library's one export.
TD_API const tdi_sandbox td_sandbox_;
