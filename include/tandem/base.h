// What every other header stands on: errors, handles, memory, bytes and versions.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define TD_API extern "C" __attribute__((visibility("default")))
#else
#define TD_API extern __attribute__((visibility("default")))
#endif

// Inlining without optimising only makes a build slow.
#ifdef __OPTIMIZE__
#define TD_INLINE static inline __attribute__((always_inline, unused))
#else
#define TD_INLINE static inline __attribute__((unused))
#endif

// The address of an unnamed `T`, or of an array of them. C keeps it until the block ends, and C++ only until
// the statement does.
#ifdef __cplusplus
extern "C++" {
template <typename T> TD_INLINE T *td_address_of_(T &&value) {
    return &value;
}
template <typename T, size_t N> TD_INLINE const T *td_first_of_(const T (&items)[N]) {
    return items;
}
}
#define TD_TEMPORARY_(T, ...) td_address_of_(T{__VA_ARGS__})
#define TD_TEMPORARIES_(T, ...) td_first_of_<T>({__VA_ARGS__})
#else
#define TD_TEMPORARY_(T, ...) (&(T){__VA_ARGS__})
#define TD_TEMPORARIES_(T, ...) ((T const[]){__VA_ARGS__})
#endif

#define TD_PRINTF(format_index, first_value) __attribute__((format(printf, format_index, first_value)))

/// Changes when a game compiled against older headers must be compiled again.
#define TD_ABI 1

/// The kind of a failure. Its message has the particulars.
typedef enum td_status {
    TD_OK,
    TD_OUT_OF_MEMORY,
    TD_BAD_DEFINITION, ///< A trait, plugin or game breaks a rule.
    TD_BAD_SCENE,      ///< A scene cannot be mounted.
    TD_BAD_DATA,       ///< Bytes or a value from outside are damaged, or past a limit.
    TD_BAD_CALL,       ///< A call that is not allowed where it was made.
    TD_IO_FAILED,
} td_status;

/// Filled by a call that fails. Every `td_error *` parameter may be NULL.
typedef struct td_error {
    td_status status;
    char message[508]; ///< What went wrong, where, and how to mend it.
} td_error;

/// Fills `error` and returns false, so that a function can end with `return td_fail(...)`.
TD_API bool td_fail(td_error *error, td_status status, const char *format, ...) TD_PRINTF(3, 4);

/// Where something was declared, for error messages. `line` is 0 when `file` says it all.
typedef struct td_source {
    const char *file;
    int line;
} td_source;

#define TD_HERE {__FILE__, __LINE__}

/// A generation-checked handle. Once its entity is destroyed it never refers to another, and every call
/// takes it safely. The zeroed handle is no entity.
typedef struct td_entity {
    uint32_t index;
    uint32_t generation;
} td_entity;

/// Where memory comes from. A zeroed allocator means the C library's.
typedef struct td_allocator {
    /// Behaves as realloc does, and frees `memory` when `size` is 0.
    void *(*resize)(void *context, void *memory, size_t size);
    void *context;
} td_allocator;

/// Bytes that someone else owns.
typedef struct td_bytes {
    const uint8_t *data;
    size_t size;
} td_bytes;

/// Where a stream of bytes goes. The engine does no I/O of its own.
typedef struct td_sink {
    /// Returns false if the bytes could not be kept.
    bool (*write)(void *context, td_bytes bytes);
    void *context;
} td_sink;

/// The engine's release, such as "0.1.0".
TD_API const char *td_version(void);

/// A digest of the engine's sources. It is the same natively and in WebAssembly.
TD_API const char *td_build(void);
