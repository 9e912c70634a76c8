// What TD_TRAIT and its kin expand to. Not API: names that end in an underscore may change.
//
// An item is (kind, type, name, count, (default), (options)) or (TD_FLAG_, bits). Kinds have the prefix
// because a game may well define NONE or TEXT for itself.
// Each TD_<PASS>_ family below turns the same items into one part of the declaration.
#pragma once

#include "../base.h"
#include "access.h"
#include "each.h"

#define TD_CONSTANT_ static const __attribute__((unused))

// clang-format off
#define TD_MEMBER_TD_VALUE_(T, type, name, ...) type name;
#define TD_MEMBER_TD_TEXT_ TD_MEMBER_TD_VALUE_
#define TD_MEMBER_TD_ARRAY_(T, type, name, length, ...) type name[length];
#define TD_MEMBER_TD_LIST_(T, type, name, length, ...) struct { uint32_t count; type items[length]; } name;
#define TD_MEMBER_TD_FLAG_(...)
#define TD_MEMBER_TD_NONE_(...)

#define TD_DEFAULT_TD_VALUE_(T, type, name, length, initial, options) TD_SPREAD_ initial,
#define TD_DEFAULT_TD_TEXT_ TD_DEFAULT_TD_VALUE_
#define TD_DEFAULT_TD_ARRAY_ TD_DEFAULT_TD_VALUE_
#define TD_DEFAULT_TD_LIST_ TD_DEFAULT_TD_VALUE_
#define TD_DEFAULT_TD_FLAG_(...)
#define TD_DEFAULT_TD_NONE_(...)

#define TD_DESCRIBE_(T, element, member, arity_, length, first, options) \
    {.name = #member, .type = &td_type_of_##element, .arity = arity_, .capacity = length, \
     .offset = offsetof(T, member), .items_offset = offsetof(T, first), TD_SPREAD_ options},
#define TD_DESCRIBE_TD_VALUE_(T, type, name, n, initial, options) TD_DESCRIBE_(T, type, name, TD_ARITY_ONE, 1, name, options)
#define TD_DESCRIBE_TD_TEXT_ TD_DESCRIBE_TD_VALUE_
#define TD_DESCRIBE_TD_ARRAY_(T, type, name, n, initial, options) TD_DESCRIBE_(T, type, name, TD_ARITY_ARRAY, n, name, options)
#define TD_DESCRIBE_TD_LIST_(T, type, name, n, initial, options) TD_DESCRIBE_(T, type, name, TD_ARITY_LIST, n, name.items, options)
#define TD_DESCRIBE_TD_FLAG_(...)
#define TD_DESCRIBE_TD_NONE_(...)

#define TD_FLAGS_TD_VALUE_(...)
#define TD_FLAGS_TD_TEXT_(...) | TD_TRAIT_COMPOUND
#define TD_FLAGS_TD_ARRAY_ TD_FLAGS_TD_TEXT_
#define TD_FLAGS_TD_LIST_ TD_FLAGS_TD_TEXT_
#define TD_FLAGS_TD_FLAG_(T, bits) | (bits)
#define TD_FLAGS_TD_NONE_(...)

#define TD_MOVE_TD_VALUE_(T, type, name, ...) \
    || td_move_cell_(cells, record, op, offsetof(T, name), sizeof(type), 0) \
    || (sizeof(type) > 8 && td_move_cell_(cells, record, op, offsetof(T, name), sizeof(type), 8))
#define TD_MOVE_TD_TEXT_(...)
#define TD_MOVE_TD_ARRAY_(...)
#define TD_MOVE_TD_LIST_(...)
#define TD_MOVE_TD_FLAG_(...)
#define TD_MOVE_TD_NONE_(...)

#define TD_CHOICE_CONSTANT_TD_CHOICE_(T, constant, name) constant,
#define TD_CHOICE_CONSTANT_TD_NONE_(...)
#define TD_CHOICE_NAME_TD_CHOICE_(T, constant, name) name,
#define TD_CHOICE_NAME_TD_NONE_(...)

#ifdef __cplusplus
#define TD_ASSERT_ static_assert
#define TD_QUIET_BEGIN_ _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")
#define TD_QUIET_END_ _Pragma("GCC diagnostic pop")
#else
#define TD_ASSERT_ _Static_assert
#define TD_QUIET_BEGIN_
#define TD_QUIET_END_
#endif

// `spare` is a member for a struct that would otherwise have none.
#define TD_DECLARE_(T, name, kind, spare, ...) \
    typedef struct T { TD_EACH_(TD_MEMBER_, T, __VA_ARGS__) spare } T; \
    TD_ASSERT_(sizeof(T) > 0, #T " has no fields; declare it with TD_TAG, or with TD_SIGNAL if it is an event"); \
    enum { td_flags_of_##T = (kind) TD_EACH_(TD_FLAGS_, T, __VA_ARGS__) }; \
    TD_QUIET_BEGIN_ \
    TD_CONSTANT_ T td_defaults_of_##T = {TD_EACH_(TD_DEFAULT_, T, __VA_ARGS__)}; \
    TD_CONSTANT_ td_field td_fields_of_##T[] = {TD_EACH_(TD_DESCRIBE_, T, __VA_ARGS__) {}}; \
    TD_QUIET_END_ \
    TD_CONSTANT_ td_trait td_trait_of_##T = { \
        sizeof(td_trait), td_flags_of_##T, name, #T, TD_HERE, td_fields_of_##T, \
        sizeof td_fields_of_##T / sizeof(td_field) - 1, sizeof(T), &td_defaults_of_##T}; \
    TD_INLINE bool td_move_##T##_(td_cells_ cells, T *record, td_cells_op_ op) { \
        (void)cells, (void)record, (void)op; \
        return false TD_EACH_(TD_MOVE_, T, __VA_ARGS__); \
    } \
    TD_ACCESSORS_(T, !((int)td_flags_of_##T & TD_TRAIT_COMPOUND)) \
    struct T
// clang-format on
