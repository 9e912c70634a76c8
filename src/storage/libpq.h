// A connection to PostgreSQL on which no call waits for long. libpq is loaded with the first, since it and
// what it links would add 3 MiB to every process.
#pragma once

#include "base/bytes.h"

#define TDI_PQ_SECONDS_TO_WAIT 5
#define TDI_PQ_MAX_VALUES 4

// Zeroed, it is closed.
typedef struct tdi_pq {
    struct pg_conn *connection;
    struct pg_result *rows; // Of the last statement.
} tdi_pq;

// A parameter. Set `text` for one in its text form, or `bytes` for the binary form.
typedef struct tdi_pq_value {
    const char *text;
    td_bytes bytes;
} tdi_pq_value;

bool tdi_pq_connect(tdi_pq *pq, const char *uri, td_error *error);
void tdi_pq_close(tdi_pq *pq);

// Runs one statement. A failure closes the connection, and the statement may then still take effect.
bool tdi_pq_run(tdi_pq *pq, const char *sql, const tdi_pq_value *values, int count, td_error *error);

int tdi_pq_row_count(const tdi_pq *pq);

// In its binary form, until the next statement. NULL has no bytes.
td_bytes tdi_pq_cell(const tdi_pq *pq, int row, int column);
bool tdi_pq_is_true(const tdi_pq *pq, int row, int column);

// The binary form of a bytea[]: its head, and then each of `count` items.
void tdi_pq_begin_array(tdi_writer *array, uint32_t count);
void tdi_pq_put_item(tdi_writer *array, td_bytes item);
