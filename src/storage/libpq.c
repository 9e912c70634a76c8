#include "storage/libpq.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <libpq-fe.h>
#include <poll.h>
#include <string.h>
#include <uv.h>

#define LIBRARY "libpq.so.5"
#define SECONDS_TO_RUN 4 // Less than TDI_PQ_SECONDS_TO_WAIT, so that the database gives up first.
#define BYTEA_OID 17
#define BINARY 1
#define NS_PER_MS 1000000
#define QUOTE_(text) #text
#define QUOTE(text) QUOTE_(text)

// clang-format off
#define FUNCTIONS(X)                                                                                       \
    X(PQconnectdbParams) X(PQstatus) X(PQsetnonblocking) X(PQsetNoticeProcessor) X(PQerrorMessage)         \
    X(PQfinish) X(PQsendQueryParams) X(PQflush) X(PQconsumeInput) X(PQisBusy) X(PQsocket) X(PQgetResult)   \
    X(PQresultStatus) X(PQresultErrorField) X(PQclear) X(PQntuples) X(PQgetvalue) X(PQgetlength)
// clang-format on

#define DECLARE(name) __typeof__(name) *(name);
#define LOOK_UP(name) *(void **)&lib.name = dlsym(library, #name);

static struct {
    FUNCTIONS(DECLARE)
} lib;

static void load(void) {
    void *library = dlopen(LIBRARY, RTLD_NOW);
    if (library) {
        FUNCTIONS(LOOK_UP)
    }
}

// libpq's messages run over several lines.
static bool fail(tdi_pq *pq, const char *cause, td_error *error) {
    char line[400];
    size_t length = 0;
    for (; *cause && length < sizeof line - 1; cause++) {
        bool is_space = isspace((unsigned char)*cause);
        if (!is_space || (cause[1] && !isspace((unsigned char)cause[1]))) {
            line[length++] = (char)(is_space ? ' ' : *cause);
        }
    }
    tdi_pq_close(pq);
    return td_fail(error, TD_IO_FAILED, "cannot use the saves in PostgreSQL: %.*s", (int)length, line);
}

static void ignore_notice(void *context, const char *notice) {
    (void)context;
    (void)notice;
}

bool tdi_pq_connect(tdi_pq *pq, const char *uri, td_error *error) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, load);
    if (!lib.PQconnectdbParams) {
        return td_fail(error, TD_IO_FAILED, "saves in PostgreSQL need " LIBRARY "; install libpq5");
    }
    // The URI comes last, so what it says wins.
    const char *const names[] = {"connect_timeout", "fallback_application_name", "dbname", NULL};
    const char *const values[] = {QUOTE(TDI_PQ_SECONDS_TO_WAIT), "tandem", uri, NULL};
    pq->connection = lib.PQconnectdbParams(names, values, true);
    if (lib.PQstatus(pq->connection) != CONNECTION_OK || lib.PQsetnonblocking(pq->connection, true) != 0) {
        return fail(pq, pq->connection ? lib.PQerrorMessage(pq->connection) : "out of memory", error);
    }
    lib.PQsetNoticeProcessor(pq->connection, ignore_notice, NULL);
    // A statement that waits for a lock would otherwise outlive its connection, and keep locks of its own.
    return tdi_pq_run(pq, "SET statement_timeout = '" QUOTE(SECONDS_TO_RUN) "s'", NULL, 0, error);
}

void tdi_pq_close(tdi_pq *pq) {
    if (pq->connection) {
        lib.PQclear(pq->rows);
        lib.PQfinish(pq->connection);
    }
    *pq = (tdi_pq){0};
}

// Returns what went wrong, or NULL once the next result can be taken. libpq's own wait has no end, and a
// database that is frozen or cut off leaves its connection open.
static const char *wait_for_result(PGconn *connection, uint64_t deadline) {
    for (;;) {
        int unsent = lib.PQflush(connection);
        if (unsent < 0 || !lib.PQconsumeInput(connection)) {
            return lib.PQerrorMessage(connection);
        }
        if (!unsent && !lib.PQisBusy(connection)) {
            return NULL;
        }
        uint64_t now = uv_hrtime();
        if (now >= deadline) {
            return "no answer came within " QUOTE(TDI_PQ_SECONDS_TO_WAIT) " s";
        }
        struct pollfd socket = {lib.PQsocket(connection), .events = unsent ? POLLIN | POLLOUT : POLLIN};
        if (poll(&socket, 1, (int)((deadline - now) / NS_PER_MS) + 1) < 0 && errno != EINTR) {
            return strerror(errno);
        }
    }
}

static bool send_statement(PGconn *connection, const char *sql, const tdi_pq_value *values, int count) {
    const char *starts[TDI_PQ_MAX_VALUES];
    int sizes[TDI_PQ_MAX_VALUES], forms[TDI_PQ_MAX_VALUES];
    for (int i = 0; i < count; i++) {
        starts[i] = values[i].text ? values[i].text : (const char *)values[i].bytes.data;
        sizes[i] = (int)values[i].bytes.size;
        forms[i] = values[i].text ? 0 : BINARY;
    }
    return lib.PQsendQueryParams(connection, sql, count, NULL, starts, sizes, forms, BINARY);
}

bool tdi_pq_run(tdi_pq *pq, const char *sql, const tdi_pq_value *values, int count, td_error *error) {
    uint64_t deadline = uv_hrtime() + (uint64_t)TDI_PQ_SECONDS_TO_WAIT * 1000 * NS_PER_MS;
    lib.PQclear(pq->rows);
    pq->rows = NULL;
    if (!send_statement(pq->connection, sql, values, count)) {
        return fail(pq, lib.PQerrorMessage(pq->connection), error);
    }
    // A commit that fails is a second result.
    for (;;) {
        const char *trouble = wait_for_result(pq->connection, deadline);
        PGresult *result = trouble ? NULL : lib.PQgetResult(pq->connection);
        if (!result) {
            return !trouble || fail(pq, trouble, error);
        }
        lib.PQclear(pq->rows);
        pq->rows = result;
        if (lib.PQresultStatus(result) != PGRES_TUPLES_OK && lib.PQresultStatus(result) != PGRES_COMMAND_OK) {
            const char *message = lib.PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
            return fail(pq, message ? message : lib.PQerrorMessage(pq->connection), error);
        }
    }
}

int tdi_pq_row_count(const tdi_pq *pq) {
    return lib.PQntuples(pq->rows);
}

td_bytes tdi_pq_cell(const tdi_pq *pq, int row, int column) {
    return (td_bytes){(const uint8_t *)lib.PQgetvalue(pq->rows, row, column),
                      (size_t)lib.PQgetlength(pq->rows, row, column)};
}

bool tdi_pq_is_true(const tdi_pq *pq, int row, int column) {
    td_bytes cell = tdi_pq_cell(pq, row, column);
    return cell.size && cell.data[0];
}

void tdi_pq_begin_array(tdi_writer *array, uint32_t count) {
    const uint32_t dimensions = 1, has_nulls = 0, first_index = 1;
    const uint32_t head[] = {htonl(dimensions), has_nulls, htonl(BYTEA_OID), htonl(count),
                             htonl(first_index)};
    tdi_put(array, head, sizeof head);
}

void tdi_pq_put_item(tdi_writer *array, td_bytes item) {
    tdi_put_u32(array, htonl((uint32_t)item.size));
    tdi_put(array, item.data, item.size);
}
