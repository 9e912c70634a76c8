#include "room/server.h"

#include "room/lws.h"
#include "room/station.h"
#include "room/tls.h"

#include <fcntl.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>

#define BACKLOG 1024
#define SECONDS_TO_DEFER 1 // For which the system holds back a connection that has sent nothing.
#define DESCRIPTORS_PER_THREAD 8

// The server listens by itself and hands each connection to a station. libwebsockets would not say why a port
// cannot be had, nor let the request choose the thread.
struct tdi_server {
    tdi_server_def def;
    uv_tcp_t listener;
    tdi_threads *threads;
    tdi_station *stations; // One for each thread.
    bool is_serving;
    tdi_station_def shared;
    uint32_t max_connections, max_per_address;
    uint32_t capacity; // The connections that there are descriptors for.
    char url[INET6_ADDRSTRLEN + sizeof "https://[]:65535/"];
};

// ---- Accepting

static bool count_connection(tdi_server *server, uv_tcp_t *accepted, tdi_address *address) {
    struct sockaddr_storage from;
    if (uv_tcp_getpeername(accepted, (struct sockaddr *)&from, &(int){sizeof from}) != 0) {
        return false;
    }
    *address = tdi_address_of((struct sockaddr *)&from) + server->def.limits_loopback;
    uint32_t most = server->max_connections && server->max_connections < server->capacity
                        ? server->max_connections
                        : server->capacity;
    if (tdi_tally_add(&server->shared.connections, *address, server->max_per_address, most) == TDI_COUNTED) {
        return true;
    }
    static char answer[] = "HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\nretry-after: 5\r\n"
                           "content-length: 20\r\n\r\ntoo many connections";
    if (!server->def.certificate) {
        uv_try_write((uv_stream_t *)accepted, &(uv_buf_t){.base = answer, .len = sizeof answer - 1}, 1);
    }
    return false;
}

// Looks at the request without taking it, and asks its channel which thread it is for. A wrong guess, as
// under TLS, costs only a relay.
static uint32_t choose_thread(const tdi_server *server, tdi_accepted *arrival) {
    static const char method[] = "GET ";
    char line[TDI_MAX_HEADER] = "", rest[TDI_MAX_HEADER];
    char *path = line + strlen(method);
    uint32_t thread = (uint32_t)(tdi_threads_neediest(server->threads) - server->threads->items);
    if (server->threads->count > 1 && !server->def.certificate &&
        recv(arrival->descriptor, line, sizeof line - 1, MSG_PEEK | MSG_DONTWAIT) > 0 &&
        strncmp(line, method, strlen(method)) == 0) {
        path[strcspn(path, " ?")] = 0;
        arrival->channel = tdi_channel_at(&server->shared.routes, path, rest);
    }
    if (arrival->channel && arrival->channel->reserve) {
        arrival->reservation = arrival->channel->reserve(arrival->channel->context, rest, &thread);
    }
    return thread;
}

static void hand_over(tdi_server *server, uv_tcp_t *accepted) {
    tdi_accepted arrival = {0};
    if (!count_connection(server, accepted, &arrival.address)) {
        return;
    }
    uv_os_fd_t fd;
    if (uv_tcp_nodelay(accepted, 1) != 0 || uv_fileno((uv_handle_t *)accepted, &fd) != 0 ||
        (arrival.descriptor = fcntl(fd, F_DUPFD_CLOEXEC, 0)) < 0) {
        tdi_tally_remove(&server->shared.connections, arrival.address);
        return;
    }
    tdi_station *station = &server->stations[choose_thread(server, &arrival)];
    tdi_nap_note(&server->threads->items[TDI_HOME_THREAD].nap, false);
    tdi_station_take(station, arrival);
}

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

static void on_connection(uv_stream_t *listener, int status) {
    tdi_server *server = listener->data;
    uv_tcp_t *accepted = status == 0 ? malloc(sizeof *accepted) : NULL;
    if (!accepted) {
        return;
    }
    uv_tcp_init(server->def.loop, accepted);
    if (uv_accept(listener, (uv_stream_t *)accepted) == 0 && server->is_serving) {
        hand_over(server, accepted);
    }
    uv_close((uv_handle_t *)accepted, free_handle);
}

static int listen_on(tdi_server *server, const char *host, uint16_t port) {
    char service[8];
    (void)snprintf(service, sizeof service, "%u", port);
    uv_getaddrinfo_t lookup;
    int status = uv_getaddrinfo(server->def.loop, &lookup, NULL, host, service,
                                &(struct addrinfo){.ai_socktype = SOCK_STREAM});
    if (status == 0) {
        status = uv_tcp_bind(&server->listener, lookup.addrinfo->ai_addr, 0);
        uv_freeaddrinfo(lookup.addrinfo);
    }
    return status ? status : uv_listen((uv_stream_t *)&server->listener, BACKLOG, on_connection);
}

static void name_url(tdi_server *server) {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } address;
    const char *scheme = server->def.certificate ? "https" : "http";
    char name[INET6_ADDRSTRLEN];
    uv_tcp_getsockname(&server->listener, &address.any, &(int){sizeof address});
    uv_ip_name(&address.any, name, sizeof name);
    if (address.any.sa_family == AF_INET6) {
        (void)snprintf(server->url, sizeof server->url, "%s://[%s]:%u/", scheme, name,
                       ntohs(address.v6.sin6_port));
    } else {
        (void)snprintf(server->url, sizeof server->url, "%s://%s:%u/", scheme, name,
                       ntohs(address.v4.sin_port));
    }
}

// ---- Opening and closing

tdi_server *tdi_server_open(const tdi_server_def *def, td_error *error) {
    if (!tdi_hosts_check(&def->hosts, error) || !tdi_origins_check(&def->origins, error) ||
        (def->certificate && !tdi_tls_check(def->certificate, def->private_key, error))) {
        return NULL;
    }
    tdi_server *server = calloc(1, sizeof *server);
    if (!server) {
        tdi_out_of_memory(error);
        return NULL;
    }
    server->def = *def;
    server->shared.certificate = def->certificate;
    server->shared.private_key = def->private_key;
    // A browser answers pings even for a hidden tab, so this ends only connections that are dead.
    server->shared.liveness = (lws_retry_bo_t){.secs_since_valid_ping = def->seconds_to_hang_up / 3,
                                               .secs_since_valid_hangup = def->seconds_to_hang_up};
    uv_tcp_init(def->loop, &server->listener);
    server->listener.data = server;
    int status = listen_on(server, def->host, def->port);
    if (status != 0) {
        td_fail(error, TD_IO_FAILED, "cannot listen on port %u of %s: %s%s", def->port, def->host,
                uv_strerror(status),
                status == UV_EADDRINUSE ? "; choose another with --port, or --port 0 for any free one" : "");
        tdi_server_close(server);
        return NULL;
    }
    name_url(server);
    bool is_on_loopback = tdi_hosts_include(&(tdi_hosts){0}, strstr(server->url, "://") + strlen("://"));
    server->shared.audience = (tdi_audience){def->hosts, !def->hosts.count && !is_on_loopback, def->origins};
    return server;
}

// A connection is accepted only once its request has come, so that one look finds that.
static void defer_accepting(const tdi_server *server) {
    uv_os_fd_t fd;
    if (uv_fileno((const uv_handle_t *)&server->listener, &fd) == 0) {
        setsockopt(fd, IPPROTO_TCP, TCP_DEFER_ACCEPT, &(int){SECONDS_TO_DEFER}, sizeof(int));
    }
}

// A download holds a file open too.
static void claim_descriptors(tdi_server *server) {
    uint32_t own = DESCRIPTORS_PER_THREAD * server->threads->count;
    uint32_t claimed =
        tdi_claim_descriptors(server->max_connections ? own + 2 * server->max_connections : UINT32_MAX);
    server->capacity = claimed > own ? (claimed - own) / 2 : 0;
}

bool tdi_server_start(tdi_server *server, tdi_threads *threads, const tdi_routes *routes, td_error *error) {
    server->stations = calloc(threads->count, sizeof *server->stations);
    if (!server->stations) {
        return tdi_out_of_memory(error);
    }
    server->threads = threads;
    server->shared.routes = *routes;
    for (uint32_t i = 0; i < threads->count; i++) {
        server->stations[i] = (tdi_station){&server->shared, .thread = &threads->items[i]};
    }
    if (threads->count > 1) {
        defer_accepting(server);
    }
    claim_descriptors(server);
    server->is_serving = tdi_stations_open(server->stations, threads->count, error);
    return server->is_serving;
}

void tdi_server_set_limits(tdi_server *server, uint32_t connections, uint32_t per_address) {
    server->max_connections = connections;
    server->max_per_address = per_address;
}

const char *tdi_server_url(const tdi_server *server) {
    return server->url;
}

void tdi_server_close(tdi_server *server) {
    uv_close((uv_handle_t *)&server->listener, NULL);
    uv_run(server->def.loop, UV_RUN_NOWAIT);
    if (server->stations) {
        tdi_threads_settle(server->threads); // Connections that are on their way to a station.
        for (uint32_t i = 0; i < server->threads->count; i++) {
            tdi_station_close(&server->stations[i]);
        }
        tdi_threads_settle(server->threads); // Relays and forwards whose sockets have just closed.
    }
    tdi_tally_free(&server->shared.connections);
    free(server->stations);
    free(server);
}
