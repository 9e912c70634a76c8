// A td_client on its own WebSocket, against a real server on loopback. One thread runs both.
#include "client/lawn.h"

#include "cli/service.h"
#include "files/disk.h"

#include <dirent.h>
#include <fcntl.h>
#include <openssl/pem.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PATIENCE_NS UINT64_C(120000000000)

static struct {
    tdi_path folder, saves, key, certificate;
    td_game *game;
    tdi_project project;
    tdi_service service;
    bool is_serving;
    tdi_path link;
    int port;
    pid_t child; // That serves in its place, or 0.
    td_client *clients[4];
    uint64_t updated_at;
} the;

// ---- The server

static void prepare_server(void) {
    memset(&the.service, 0, sizeof the.service);
    tdi_service_options(&the.service, (tdi_option[TDI_MAX_SERVICE_OPTIONS]){0});
    the.service.flags.port = the.port;
    the.service.flags.saves = the.saves.text;
    the.service.flags.log = "error";
}

static void serve(void) {
    tdi_service *s = &the.service;
    assert_ok(tdi_service_open(s, &error) && tdi_service_open_saves(s, "", &error) &&
              tdi_service_set_project(s, &the.project, &error) && tdi_service_listen(s, NULL, &error));
    the.link = tdi_path_of("%s", tdi_server_url(s->server));
    the.port = (int)strtol(strrchr(the.link.text, ':') + 1, NULL, 10);
    the.is_serving = true;
}

static void stop_server(void) {
    assert_ok(!the.is_serving || tdi_service_close(&the.service, &error));
    the.is_serving = false;
    prepare_server();
}

static int set_up(void **state) {
    (void)state;
    memset(&the, 0, sizeof the);
    the.folder = tdi_path_of("/tmp/tandem client XXXXXX");
    the.saves = tdi_path_of("%s/saves.db", mkdtemp(the.folder.text));
    the.key = tdi_path_in(the.folder.text, "key");
    the.certificate = tdi_path_in(the.folder.text, "certificate.pem");
    assert_ok(the.game = td_game_create(TD_GAME_DEF(list_lawn), &error));
    the.project =
        (tdi_project){.game = the.game, .scene = "lawn", .settings.room = TD_DEFAULTS(tdi_room_settings)};
    the.project.settings.room.threads = 1;
    the.project.settings.room.graceSeconds = 600; // Longer than any test waits.
    the.updated_at = uv_hrtime();
    prepare_server();
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    stop_server();
    for (size_t i = 0; i < TDI_COUNT(the.clients); i++) {
        td_client_destroy(the.clients[i]);
    }
    if (the.child > 0) {
        kill(the.child, SIGKILL);
        waitpid(the.child, NULL, 0);
    }
    td_game_destroy(the.game);
    DIR *folder = opendir(the.folder.text);
    for (const struct dirent *file; (file = readdir(folder));) {
        unlinkat(dirfd(folder), file->d_name, 0);
    }
    closedir(folder);
    return rmdir(the.folder.text);
}

static void run_frame(void) {
    if (the.is_serving) {
        uv_run(&the.service.loop, UV_RUN_NOWAIT);
    }
    uv_sleep(2);
    uint64_t now = uv_hrtime();
    for (size_t i = 0; i < TDI_COUNT(the.clients); i++) {
        assert_ok(!the.clients[i] ||
                  td_client_update(the.clients[i], (double)(now - the.updated_at) / 1e9, &error));
    }
    the.updated_at = now;
}

#define RUN_UNTIL(condition)                                                         \
    for (uint64_t deadline = uv_hrtime() + PATIENCE_NS; !(condition); run_frame()) { \
        assert_true(uv_hrtime() < deadline);                                         \
    }

static const tdi_counters *const counters = &the.service.venue.counters;

// ---- Its clients

// Runs until it plays or has stopped. It does not sit out the waits between tries.
static td_client *settle(td_client *client) {
    RUN_UNTIL(plays(client) || has_stopped(client) || (td_client_join_again(client), false));
    return client;
}

static td_client *start(int index, td_client_def *def) {
    def->game = def->game ? def->game : the.game;
    def->link = def->link ? def->link : the.link.text;
    td_client_destroy(the.clients[index]);
    assert_ok(the.clients[index] = td_client_create(def, &error));
    return settle(the.clients[index]);
}

#define START(index, ...) start(index, TD_CLIENT_DEF(__VA_ARGS__))

#define assert_stopped(client, its_cause, words)             \
    do {                                                     \
        const td_client_status *status_ = status(client);    \
        assert_int_equal(status_->state, TD_CLIENT_STOPPED); \
        assert_contains(status_->reason, words);             \
        assert_int_equal(status_->cause, its_cause);         \
    } while (0)

static uint32_t visits_of(const td_client *client) {
    td_world *world = td_client_world(client);
    return TD_GET(world, td_seat(world, status(client)->player), Visits).count;
}

static bool sees(const td_client *client, td_entity entity) {
    return td_is_alive(td_client_world(client), entity);
}

// Ends this process's connections to the server, as a failing network would.
static void cut_connections(void) {
    for (int fd = 0; fd < 256; fd++) {
        struct sockaddr_in peer = {0};
        if (getpeername(fd, (struct sockaddr *)&peer, &(socklen_t){sizeof peer}) == 0 &&
            peer.sin_family == AF_INET && ntohs(peer.sin_port) == the.port) {
            shutdown(fd, SHUT_RDWR);
        }
    }
}

// ---- Playing

TEST(those_with_one_link_play_together_and_another_link_is_another_room) {
    serve();
    td_client *ada = START(0, .link = tdi_path_of("\xef\xbb\xbf %s?room=friday\r\n", the.link.text).text);
    td_client *bob = START(1, .link = tdi_path_of("ws://localhost:%d/room/friday", the.port).text);
    assert_int_equal(status(bob)->player, 2);
    assert_int_equal(status(START(2))->player, 1);
    TD_CLIENT_HOLD(ada, td_input, .moveX = 1);
    RUN_UNTIL(td_client_pose(bob, status(ada)->character).position.x > 0.1F);
}

TEST(a_lost_connection_comes_back_by_itself_to_the_same_seat_and_world) {
    serve();
    td_client *ada = START(0);
    td_world *world = td_client_world(ada);
    td_entity pawn = status(ada)->character;
    cut_connections();
    RUN_UNTIL(status(ada)->state == TD_CLIENT_RECONNECTING);
    assert_contains(status(ada)->reason, "was lost");
    TD_CLIENT_HOLD(ada, Tools, .slot = 5);
    RUN_UNTIL(plays(ada) && pawn_of(ada).slot == 5);
    assert_ptr_equal(td_client_world(ada), world);
    assert_same(status(ada)->character, pawn);
    assert_int_equal(counters->players, 1);
}

TEST(a_ticket_takes_the_seat_of_a_client_that_is_gone_or_still_there) {
    serve();
    td_client *first = START(0);
    td_entity pawn = status(first)->character;
    td_client *second = START(1, .ticket = td_client_ticket(first));
    assert_same(status(second)->character, pawn);
    RUN_UNTIL(has_stopped(first));
    assert_stopped(first, TD_CAUSE_REPLACED, "somewhere else");

    td_client_destroy(second);
    the.clients[1] = NULL;
    RUN_UNTIL(counters->players_dropped == 1);
    td_client_join_again(first);
    assert_true(plays(settle(first)));
    assert_same(status(first)->character, pawn);
}

TEST(leaving_gives_up_the_seat_at_once_even_if_the_client_is_then_destroyed) {
    serve();
    td_client *watcher = START(0), *ada = START(1), *bob = START(2);
    td_entity pawns[] = {status(ada)->character, status(bob)->character};
    RUN_UNTIL(sees(watcher, pawns[0]) && sees(watcher, pawns[1]));
    td_client_leave(ada);
    td_client_leave(bob);
    td_client_destroy(bob);
    the.clients[2] = NULL;
    assert_stopped(ada, TD_CAUSE_LEFT, "left");
    assert_int_equal(td_client_ticket(ada).size, 0);
    RUN_UNTIL(!sees(watcher, pawns[0]) && !sees(watcher, pawns[1]));

    td_client_join_again(ada);
    assert_int_equal(status(settle(ada))->player, 4);
}

TEST(a_guest_returns_with_their_save_when_a_server_is_back_whether_it_said_goodbye_or_not) {
    char secret[TD_GUEST_SECRET_SIZE], other[TD_GUEST_SECRET_SIZE];
    assert_ok(td_invent_guest_secret(secret, &error) && td_invent_guest_secret(other, &error));
    assert_int_equal(strspn(secret, "0123456789abcdef"), 32);
    serve();
    td_client *ada = START(0, .guest_secret = secret);
    for (uint32_t visit = 2; visit <= 3; visit++) {
        if (visit == 2) {
            tdi_rooms_drain(&the.service.rooms);
            RUN_UNTIL(status(ada)->cause == TD_CAUSE_CLOSING);
        }
        stop_server();
        RUN_UNTIL(strstr(status(ada)->reason, "could not connect"));
        assert_int_equal(status(ada)->state, TD_CLIENT_RECONNECTING);
        assert_int_equal(visits_of(ada), visit - 1);
        serve();
        assert_int_equal(visits_of(settle(ada)), visit);
    }
    assert_int_equal(visits_of(START(1, .guest_secret = other)), 1);
}

// ---- Refusals

TD_TAG(Extra, "extra");

TD_PLUGIN(extra_plugin, b, .name = "extra") {
    TD_LIST_TRAIT(b, Extra);
}

static void list_newer_lawn(td_builder *b) {
    list_lawn(b);
    TD_USE_PLUGIN(b, extra_plugin);
}

TEST(a_full_room_and_another_build_are_refused_in_words) {
    the.project.settings.room.maxPlayers = 1;
    serve();
    td_game *newer = td_game_create(TD_GAME_DEF(list_newer_lawn), NULL);
    assert_stopped(START(0, .game = newer), TD_CAUSE_OTHER_BUILD, "extra");
    assert_true(plays(START(0)));
    td_game_destroy(newer);
    assert_stopped(START(1), TD_CAUSE_FULL, "full");
    assert_null(td_client_world(the.clients[1]));
}

static tdi_path token_for(const char *name, double seconds) {
    cJSON *claims = cJSON_CreateObject();
    cJSON_AddStringToObject(claims, "sub", name);
    cJSON_AddStringToObject(claims, "name", name);
    cJSON_AddNumberToObject(claims, "exp", (double)time(NULL) + seconds);
    tdi_writer token = {.allocator = &tdi_heap};
    tdi_token_sign(&token, &the.service.venue.key, claims);
    tdi_path line = tdi_path_of("%s\n", tdi_written_text(&token));
    tdi_writer_free(&token);
    cJSON_Delete(claims);
    return line;
}

TEST(a_token_from_the_definition_or_the_link_says_who_the_player_is) {
    static const uint8_t key[] = "0123456789abcdef0123456789abcdef";
    assert_ok(tdi_replace_file(the.key.text, (td_bytes){key, sizeof key - 1}, &error));
    the.service.flags.token_key = the.key.text;
    serve();
    assert_stopped(START(0, .guest_secret = "mine"), TD_CAUSE_NOT_ADMITTED, "token");
    tdi_path link = tdi_path_of("%s#token=%s", the.link.text, token_for("Ada", 3600).text);
    assert_string_equal(pawn_of(START(0, .link = link.text, .guest_secret = "mine")).name, "Ada");

    td_client *bob = START(1, .link = link.text, .token = token_for("Bob", -3600).text);
    assert_stopped(bob, TD_CAUSE_NOT_ADMITTED, "expired");
    assert_ok(td_client_set_token(bob, token_for("Bob", 3600).text, &error));
    td_client_join_again(bob);
    assert_string_equal(pawn_of(settle(bob)).name, "Bob");
}

// One file holds a key and its own certificate, for the name "localhost".
static void write_certificate(void) {
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *certificate = X509_new();
    X509_NAME *name = X509_get_subject_name(certificate);
    X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const unsigned char *)"localhost", -1, -1, 0);
    X509_set_issuer_name(certificate, name);
    X509_gmtime_adj(X509_getm_notBefore(certificate), -3600);
    X509_gmtime_adj(X509_getm_notAfter(certificate), 3600);
    X509_set_pubkey(certificate, key);
    FILE *file = fopen(the.certificate.text, "we");
    assert_true(X509_sign(certificate, key, EVP_sha256()) && PEM_write_X509(file, certificate) &&
                PEM_write_PrivateKey(file, key, NULL, NULL, 0, NULL, NULL) && fclose(file) == 0);
    X509_free(certificate);
    EVP_PKEY_free(key);
}

// libwebsockets 4.1 frees only the newest of a process's TLS contexts, so this server has a process of its
// own.
static void serve_tls_elsewhere(void) {
    write_certificate();
    the.service.flags.certificate = the.service.flags.private_key = the.certificate.text;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    the.child = fork();
    if (the.child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        serve();
        _exit(write(ends[1], &the.port, sizeof the.port) > 0 ? uv_run(&the.service.loop, UV_RUN_DEFAULT) : 1);
    }
    close(ends[1]);
    assert_int_equal(read(ends[0], &the.port, sizeof the.port), sizeof the.port);
    close(ends[0]);
}

TEST(over_tls_it_joins_only_a_server_whose_certificate_is_trusted_and_has_the_links_name) {
    serve_tls_elsewhere();
    tdi_path named = tdi_path_of("https://localhost:%d/", the.port);
    tdi_path numbered = tdi_path_of("https://127.0.0.1:%d/", the.port);
    const char *trusted = the.certificate.text;
    assert_stopped(START(0, .link = named.text), TD_CAUSE_UNREACHABLE, "certificate is not trusted");
    assert_stopped(START(0, .link = numbered.text, .authorities = trusted), TD_CAUSE_UNREACHABLE,
                   "another name");
    assert_true(plays(START(0, .link = named.text, .authorities = trusted)));
}

TEST(where_nothing_listens_it_gives_up_and_names_the_place) {
    serve();
    stop_server();
    assert_stopped(START(0), TD_CAUSE_UNREACHABLE, tdi_path_of("connect to 127.0.0.1:%d", the.port).text);
}

static uint32_t count_descriptors(void) {
    uint32_t count = 0;
    for (int fd = 0; fd < 256; fd++) {
        count += fcntl(fd, F_GETFD) >= 0;
    }
    return count;
}

TEST(a_client_may_be_destroyed_at_any_moment_and_leaves_the_process_as_it_was) {
    serve();
    START(0);
    struct rlimit before, after;
    getrlimit(RLIMIT_NOFILE, &before);
    before.rlim_cur = 500;
    setrlimit(RLIMIT_NOFILE, &before);
    uint32_t descriptors = count_descriptors();
    for (int frames = 0; frames < 12; frames++) {
        assert_ok(the.clients[1] =
                      td_client_create(TD_CLIENT_DEF(.game = the.game, .link = the.link.text), &error));
        for (int frame = 0; frame < frames; frame++) {
            run_frame();
        }
        td_client_destroy(the.clients[1]);
        the.clients[1] = NULL;
    }
    RUN_UNTIL(count_descriptors() <= descriptors);
    getrlimit(RLIMIT_NOFILE, &after);
    assert_int_equal(after.rlim_cur, 500);
}

static const char *refusal_of(td_client_def *def) {
    static td_error error;
    def->game = the.game;
    assert_null(td_client_create(def, &error));
    return error.message;
}

#define REFUSAL(...) refusal_of(TD_CLIENT_DEF(__VA_ARGS__))
#define LINK "http://127.0.0.1:8080/"

TEST(a_bad_definition_is_refused_at_once_and_says_why) {
    static char overlong[4098];
    memset(overlong, 'a', sizeof overlong - 1);
    const char *const links[] = {
        NULL, "", "friday", "127.0.0.1:8080", "ftp://127.0.0.1/", "http://", "http://127.0.0.1:65536/"};
    for (size_t i = 0; i < TDI_COUNT(links); i++) {
        assert_contains(REFUSAL(.link = links[i]), "is not a room's link");
    }
    assert_null(strstr(REFUSAL(.link = "friday#token=secret"), "secret"));
    assert_contains(REFUSAL(.link = LINK "?room=a.b"), "a room's name is");
    assert_contains(REFUSAL(.link = LINK "a\r\nHost: b/"), "control character");
    assert_contains(REFUSAL(.link = LINK "new"), "only makes links");
    assert_contains(REFUSAL(.link = overlong), "at most 2048 bytes");
    assert_contains(REFUSAL(.link = LINK, .token = overlong), "a join token may have at most 4096 bytes");
    assert_contains(REFUSAL(.link = LINK, .guest_secret = overlong), "a guest secret may have at most");
    assert_contains(REFUSAL(.link = LINK, .ticket = {(const uint8_t *)overlong, 19}), "ticket has 19 bytes");
    assert_contains(REFUSAL(.link = LINK, .authorities = the.certificate.text), "certificate.pem");
    assert_contains(REFUSAL(.carrier = TD_CARRIER(.is_lossless = true)), "open, poll, send and close");
    assert_null(td_client_create(TD_CLIENT_DEF(.link = LINK), NULL));
}

#define IN_A_FOLDER(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(those_with_one_link_play_together_and_another_link_is_another_room),
        IN_A_FOLDER(a_lost_connection_comes_back_by_itself_to_the_same_seat_and_world),
        IN_A_FOLDER(a_ticket_takes_the_seat_of_a_client_that_is_gone_or_still_there),
        IN_A_FOLDER(leaving_gives_up_the_seat_at_once_even_if_the_client_is_then_destroyed),
        IN_A_FOLDER(a_guest_returns_with_their_save_when_a_server_is_back_whether_it_said_goodbye_or_not),
        IN_A_FOLDER(a_full_room_and_another_build_are_refused_in_words),
        IN_A_FOLDER(a_token_from_the_definition_or_the_link_says_who_the_player_is),
        IN_A_FOLDER(over_tls_it_joins_only_a_server_whose_certificate_is_trusted_and_has_the_links_name),
        IN_A_FOLDER(where_nothing_listens_it_gives_up_and_names_the_place),
        IN_A_FOLDER(a_client_may_be_destroyed_at_any_moment_and_leaves_the_process_as_it_was),
        IN_A_FOLDER(a_bad_definition_is_refused_at_once_and_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
