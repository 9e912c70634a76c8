// Declaring traits. One declaration makes a C struct and a constant descriptor, and that descriptor drives
// storage, the hash, the dump, the wire and scene files:
//
//     TD_TRAIT(Lamp, "lamp",
//              TD_F32(radius, 2, TD_RANGE(0.5, 10, 0.1)),
//              TD_BOOL(isLit, false));
//
// A declaration may stand in a header that many files include. A plugin lists it with TD_LIST_TRAIT or
// TD_BEHAVIOUR (game.h).
#pragma once

#include "detail/declare.h"
#include "math.h"

#define TD_MAX_FIELDS 100   ///< In one trait.
#define TD_MAX_TRAITS 4096  ///< In one game, events included.
#define TD_MAX_TEXT 65535   ///< Bytes in one string.
#define TD_MAX_RECORD 65536 ///< Bytes in a trait's C struct.

// ---- Declarations

/// Declares the struct `T` and the trait `name`, from fields and options in any order. A trait whose name is
/// NULL is private to its process: it is not dumped, sent or hashed unless a behaviour lends it a name.
#define TD_TRAIT(T, name, ...) TD_DECLARE_(T, name, 0, , __VA_ARGS__)

/// Declares a trait without fields. Options may follow the name.
#define TD_TAG(T, name, ...) TD_DECLARE_(T, name, 0, char unused_;, (TD_FLAG_, 0), ##__VA_ARGS__)

/// Declares a small struct for use in TD_ARRAY and TD_LIST. Its fields are single values.
#define TD_RECORD(T, ...)                   \
    TD_DECLARE_(T, NULL, 0, , __VA_ARGS__); \
    TD_CONSTANT_ td_type td_type_of_##T = {TD_KIND_RECORD, sizeof(T), &td_trait_of_##T, NULL, 0}

/// Declares the enum `T` from up to 100 TD_CHOICE(CONSTANT, "name") items. Files hold the names.
#define TD_ENUM_TYPE(T, ...)                                                                  \
    typedef enum T { TD_EACH_(TD_CHOICE_CONSTANT_, T, __VA_ARGS__) } T;                       \
    TD_CONSTANT_ td_string td_choices_of_##T[] = {TD_EACH_(TD_CHOICE_NAME_, T, __VA_ARGS__)}; \
    TD_CONSTANT_ td_type td_type_of_##T = {TD_KIND_ENUM, sizeof(T), NULL, td_choices_of_##T,  \
                                           sizeof td_choices_of_##T / sizeof(td_string)}
#define TD_CHOICE(constant, name) (TD_CHOICE_, constant, name)

/// The descriptor of `T`, which functions take where macros take the type.
#define TD_TRAIT_OF(T) (&td_trait_of_##T)

/// A `T` with every field at its default.
#define TD_DEFAULTS(T) (td_defaults_of_##T)

// ---- Fields: a name, a default, then any of the options that follow them, in that order

#define TD_BOOL(name, initial, ...) (TD_VALUE_, td_bool, name, 1, (initial), (__VA_ARGS__))
#define TD_I8(name, initial, ...) (TD_VALUE_, int8_t, name, 1, (initial), (__VA_ARGS__))
#define TD_I16(name, initial, ...) (TD_VALUE_, int16_t, name, 1, (initial), (__VA_ARGS__))
#define TD_I32(name, initial, ...) (TD_VALUE_, int32_t, name, 1, (initial), (__VA_ARGS__))
#define TD_I64(name, initial, ...) (TD_VALUE_, int64_t, name, 1, (initial), (__VA_ARGS__))
#define TD_U8(name, initial, ...) (TD_VALUE_, uint8_t, name, 1, (initial), (__VA_ARGS__))
#define TD_U16(name, initial, ...) (TD_VALUE_, uint16_t, name, 1, (initial), (__VA_ARGS__))
#define TD_U32(name, initial, ...) (TD_VALUE_, uint32_t, name, 1, (initial), (__VA_ARGS__))
#define TD_U64(name, initial, ...) (TD_VALUE_, uint64_t, name, 1, (initial), (__VA_ARGS__))
#define TD_F32(name, initial, ...) (TD_VALUE_, float, name, 1, (initial), (__VA_ARGS__))
#define TD_F64(name, initial, ...) (TD_VALUE_, double, name, 1, (initial), (__VA_ARGS__))
#define TD_VEC3(name, x, y, z, ...) (TD_VALUE_, td_vec3, name, 1, ({x, y, z}), (__VA_ARGS__))

/// 0xRRGGBB in C, and "#rrggbb" in files.
#define TD_COLOR(name, initial, ...) (TD_VALUE_, td_color, name, 1, (initial), (__VA_ARGS__))

/// A rotation, at first the identity.
#define TD_QUAT(name, ...) (TD_VALUE_, td_quat, name, 1, ({0, 0, 0, 1}), (__VA_ARGS__))

/// Another entity, at first none.
#define TD_REF(name, ...) (TD_VALUE_, td_entity, name, 1, ({0, 0}), (__VA_ARGS__))

/// A value of a TD_ENUM_TYPE.
#define TD_ENUM(type, name, initial, ...) (TD_VALUE_, type, name, 1, (initial), (__VA_ARGS__))

/// UTF-8 text. The world keeps a copy of what it is given, and reads NULL as "". A string read from the
/// world is valid until the step ends or, outside a step, until the next one.
#define TD_STRING(name, initial, ...) (TD_TEXT_, td_string, name, 1, (initial), (__VA_ARGS__))

/// A string that names one of the game's models, or is empty. Scenes are checked against the model table.
#define TD_MODEL(name) (TD_TEXT_, td_string, name, 1, (""), (.is_model = true))

/// The same for one of the game's "images", and for one of its "sounds".
#define TD_IMAGE(name) (TD_TEXT_, td_string, name, 1, (""), (.media = TD_MEDIA_IMAGE))
#define TD_SOUND(name) (TD_TEXT_, td_string, name, 1, (""), (.media = TD_MEDIA_SOUND))

/// `type name[length]`, at first all zero. `type` is td_bool, int8_t to uint64_t, float, double, td_color,
/// td_vec3, td_quat, td_entity, td_string, a TD_ENUM_TYPE or a TD_RECORD.
#define TD_ARRAY(type, name, length, ...) (TD_ARRAY_, type, name, length, ({}), (__VA_ARGS__))

/// `struct { uint32_t count; type items[capacity]; } name`, at first empty. The world stores only the
/// items in use.
#define TD_LIST(type, name, capacity, ...) (TD_LIST_, type, name, capacity, ({}), (__VA_ARGS__))

/// The value of a list field, counted for you: `.points = TD_ITEMS(td_vec3, {0, 0, 0}, {0, 4, 0})`.
// clang-format off
#define TD_ITEMS(type, ...) {sizeof((type[]){__VA_ARGS__}) / sizeof(type), {__VA_ARGS__}}
// clang-format on

/// Another trait's list as the value of `T`'s list `field`, which must be able to hold it:
/// `.plates = TD_LIST_FROM(td_door, plates, gate.plates)`.
#define TD_LIST_FROM(T, field, list)                                          \
    __extension__({                                                           \
        __typeof__(((T *)0)->field) td_list_ = {(list).count, {}};            \
        (void)sizeof(char[sizeof(list) <= sizeof td_list_ ? 1 : -1]);         \
        (void)sizeof(&(list).items[0] == td_list_.items);                     \
        __builtin_memcpy(td_list_.items, (list).items, sizeof((list).items)); \
        td_list_;                                                             \
    })

/// What scenes, edits and clients may set the field to, and the step of its slider. Systems are trusted.
#define TD_RANGE(minimum, maximum, step) .range = {true, minimum, maximum, step}

/// The field is sent rounded to a multiple of this. An input is rounded before any step sees it.
#define TD_PRECISION(unit) .precision = (unit)

/// The client that owns the entity may write the field, and on a shared entity any client may propose to.
#define TD_CLIENT_WRITABLE .client_writable = true

/// Props that add the trait without this field give it the value that they pass for `other`, a single value
/// of the same type.
#define TD_STARTS_AS(other) .starts_as = #other

// ---- Options. Without one, a trait is held by the room and every client that sees the entity.

#define TD_OWNER_ONLY (TD_FLAG_, TD_TRAIT_OWNER_ONLY)   ///< The room, and the player whose entity carries it.
#define TD_SERVER_ONLY (TD_FLAG_, TD_TRAIT_SERVER_ONLY) ///< The room alone.
#define TD_LOCAL (TD_FLAG_, TD_TRAIT_LOCAL)             ///< Each keeps its own: never sent, never hashed.
#define TD_PREDICTED (TD_FLAG_, TD_TRAIT_PREDICTED)     ///< The owner's client steps it ahead of the room.
#define TD_SAVED (TD_FLAG_, TD_TRAIT_SAVED)             ///< Belongs in saves. Goes with any but TD_LOCAL.

// ---- Props: some of a trait's fields, and the knowledge of which

/// Props from designated initialisers: `TD_PROPS(Lamp, .radius = 4)`. A field that is left out is not
/// written; one passed as 0 or as its default is. They live as long as the enclosing block.
#define TD_PROPS(T, ...) \
    ((td_props){TD_TRAIT_OF(T), TD_TEMPORARY_(T, __VA_ARGS__), TD_QUOTE_(__VA_ARGS__), NULL})

/// Props that pass every field of a `T` held in a variable.
#define TD_WHOLE(T, record) ((td_props){TD_TRAIT_OF(T), (const T *[]){&(record)}[0], NULL, NULL})

// ---- Descriptors. The macros above write them; bindings for other languages may build their own.

typedef bool td_bool;
typedef uint32_t td_color;
typedef const char *td_string;

typedef enum td_kind {
    TD_KIND_BOOL,
    TD_KIND_INT,
    TD_KIND_UINT,
    TD_KIND_F32,
    TD_KIND_F64,
    TD_KIND_ENUM,
    TD_KIND_COLOR,
    TD_KIND_STRING,
    TD_KIND_VEC3,
    TD_KIND_QUAT,
    TD_KIND_ENTITY,
    TD_KIND_RECORD,
} td_kind;

/// The type of a field, or of each of its items.
typedef struct td_type {
    td_kind kind;
    uint32_t size;                 ///< Of the C value.
    const struct td_trait *record; ///< A record's fields.
    const td_string *choices;      ///< An enum's names, by value.
    uint32_t choice_count;
} td_type;

typedef enum td_arity { TD_ARITY_ONE, TD_ARITY_ARRAY, TD_ARITY_LIST } td_arity;

/// Which of a game's files a string names.
typedef enum td_media { TD_NO_MEDIA, TD_MEDIA_IMAGE, TD_MEDIA_SOUND, TD_MEDIA_SCRIPT } td_media;

typedef struct td_range {
    bool is_set;
    double minimum, maximum, step;
} td_range;

typedef struct td_field {
    const char *name;
    const td_type *type;
    td_arity arity;
    uint32_t capacity;     ///< 1, an array's length, or the most that a list holds.
    uint32_t offset;       ///< Of the member in the C struct. A list starts with its count.
    uint32_t items_offset; ///< Of the first item in the C struct.
    td_range range;
    double precision; ///< 0 is exact.
    bool client_writable;
    bool is_model;
    const char *starts_as; ///< Another field's name, or NULL.
    td_media media;
} td_field;

enum {
    TD_TRAIT_OWNER_ONLY = 1 << 0,
    TD_TRAIT_SERVER_ONLY = 1 << 1,
    TD_TRAIT_LOCAL = 1 << 2,
    TD_TRAIT_PREDICTED = 1 << 3,
    TD_TRAIT_SAVED = 1 << 4,
    TD_TRAIT_INPUT = 1 << 5,
    TD_TRAIT_EVENT = 1 << 6,
    TD_TRAIT_UNRELIABLE = 1 << 7,
    TD_TRAIT_FROM_CLIENTS = 1 << 8,
    TD_TRAIT_COMPOUND = 1 << 9, ///< It has a string, an array or a list.
};

/// Describes a trait or an event. It must outlive every game that lists it.
typedef struct td_trait {
    uint32_t size; ///< sizeof(td_trait)
    uint32_t flags;
    const char *name;
    const char *type_name; ///< Of the C struct, for messages.
    td_source source;
    const td_field *fields;
    uint32_t field_count;
    uint32_t record_size; ///< Of the C struct.
    const void *defaults;
} td_trait;

/// Bit `i` stands for a trait's field `i`.
typedef struct td_field_set {
    uint64_t bits[2];
} td_field_set;

/// Values for some of a trait's fields. With neither `initializer` nor `passed`, all are passed; with no
/// `record`, none are. Zeroed props are no props at all.
typedef struct td_props {
    const td_trait *trait;
    const void *record;
    const char *initializer;    ///< A string literal of the C initialiser that filled `record`.
    const td_field_set *passed; ///< The same knowledge, for callers without a preprocessor.
} td_props;

#define TD_BUILT_IN_TYPE_(type, kind) \
    TD_CONSTANT_ td_type td_type_of_##type = {kind, sizeof(type), NULL, NULL, 0}
TD_BUILT_IN_TYPE_(td_bool, TD_KIND_BOOL);
TD_BUILT_IN_TYPE_(int8_t, TD_KIND_INT);
TD_BUILT_IN_TYPE_(int16_t, TD_KIND_INT);
TD_BUILT_IN_TYPE_(int32_t, TD_KIND_INT);
TD_BUILT_IN_TYPE_(int64_t, TD_KIND_INT);
TD_BUILT_IN_TYPE_(uint8_t, TD_KIND_UINT);
TD_BUILT_IN_TYPE_(uint16_t, TD_KIND_UINT);
TD_BUILT_IN_TYPE_(uint32_t, TD_KIND_UINT);
TD_BUILT_IN_TYPE_(uint64_t, TD_KIND_UINT);
TD_BUILT_IN_TYPE_(float, TD_KIND_F32);
TD_BUILT_IN_TYPE_(double, TD_KIND_F64);
TD_BUILT_IN_TYPE_(td_color, TD_KIND_COLOR);
TD_BUILT_IN_TYPE_(td_string, TD_KIND_STRING);
TD_BUILT_IN_TYPE_(td_vec3, TD_KIND_VEC3);
TD_BUILT_IN_TYPE_(td_quat, TD_KIND_QUAT);
TD_BUILT_IN_TYPE_(td_entity, TD_KIND_ENTITY);
