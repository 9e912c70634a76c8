// Usage: bare_room BYTES
// The limit of rows R1 to R3: a WebSocket server that has no game. It wakes 60 times a second and reads
// whatever has come, and every third time writes each client the same message of BYTES. Prints its URL.
#include "require.h"

#include <arpa/inet.h>
#include <libwebsockets.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/epoll.h>
#include <time.h>
#include <unistd.h>

enum { MOST_CLIENTS = 256, STEPS_PER_SEND = 3, KEY_SIZE = 24, DIGEST_SIZE = 20 };

#define NS_PER_SECOND 1000000000L
#define KEY_HEADER "Sec-WebSocket-Key: "

static struct {
    int listener, poller;
    int clients[MOST_CLIENTS], count;
    uint8_t frame[4 + UINT16_MAX];
    size_t frame_size;
} room;

static void expect(bool succeeded) {
    require(succeeded, &(td_error){.message = "the bare room could not listen, or greet a client"});
}

static void watch(int socket) {
    expect(epoll_ctl(room.poller, EPOLL_CTL_ADD, socket, &(struct epoll_event){EPOLLIN, {.fd = socket}}) ==
           0);
}

// On loopback a request comes in one piece.
static void greet(int client) {
    char request[2048] = "", text[256], accept[32];
    expect(room.count < MOST_CLIENTS && read(client, request, sizeof request - 1) > 0);
    const char *key = strcasestr(request, KEY_HEADER);
    expect(key);
    unsigned char digest[DIGEST_SIZE];
    int size = snprintf(text, sizeof text, "%.*s258EAFA5-E914-47DA-95CA-C5AB0DC85B11", KEY_SIZE,
                        key + strlen(KEY_HEADER));
    lws_SHA1((const unsigned char *)text, (size_t)size, digest);
    lws_b64_encode_string((const char *)digest, sizeof digest, accept, sizeof accept);
    size = snprintf(text, sizeof text,
                    "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                    "Sec-WebSocket-Accept: %s\r\n\r\n",
                    accept);
    expect(write(client, text, (size_t)size) == size &&
           setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0);
    watch(client);
    room.clients[room.count++] = client;
}

static void read_what_has_come(void) {
    struct epoll_event ready[MOST_CLIENTS];
    char message[4096];
    for (int i = epoll_wait(room.poller, ready, MOST_CLIENTS, 0); i-- > 0;) {
        if (ready[i].data.fd != room.listener) {
            recv(ready[i].data.fd, message, sizeof message, 0);
            continue;
        }
        for (int client; (client = accept(room.listener, NULL, NULL)) >= 0;) {
            greet(client);
        }
    }
}

static void make_frame(long bytes) {
    bool is_short = bytes < 126;
    room.frame[0] = 0x82; // A whole binary message.
    room.frame[1] = is_short ? (uint8_t)bytes : 126;
    room.frame[2] = (uint8_t)(bytes >> 8);
    room.frame[3] = (uint8_t)bytes;
    room.frame_size = (size_t)bytes + (is_short ? 2 : 4);
}

static void listen_on_loopback(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    room.poller = epoll_create1(0);
    room.listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    expect(room.listener >= 0 && bind(room.listener, (struct sockaddr *)&address, sizeof address) == 0 &&
           listen(room.listener, MOST_CLIENTS) == 0 &&
           getsockname(room.listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0);
    watch(room.listener);
    printf("http://127.0.0.1:%u/\n", ntohs(address.sin_port));
    fflush(stdout);
}

int main(int argc, char **argv) {
    long bytes = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    require(bytes > 0 && bytes <= UINT16_MAX, &(td_error){.message = "usage: bare_room BYTES, up to 65535"});
    make_frame(bytes);
    listen_on_loopback();
    struct timespec start;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (long step = 1;; step++) {
        long due = start.tv_nsec + step * NS_PER_SECOND / 60;
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
                        &(struct timespec){start.tv_sec + due / NS_PER_SECOND, due % NS_PER_SECOND}, NULL);
        read_what_has_come();
        for (int i = 0; step % STEPS_PER_SEND == 0 && i < room.count; i++) {
            send(room.clients[i], room.frame, room.frame_size, MSG_NOSIGNAL);
        }
    }
}
