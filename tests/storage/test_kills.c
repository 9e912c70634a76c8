// Two rooms, whose players move between them, in a process that is killed at a random moment.
#include "house.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

enum { KILLS = 200 };

// It writes a byte for each commit.
static __attribute__((noreturn)) void serve_until_killed(int pipe, uint64_t seed) {
    static const char *const rooms[] = {"main", "side"}, *const tokens[] = {"guest:a", "guest:b", "guest:c",
                                                                            "guest:d"};
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    open_house();
    for (uint64_t commits = 0;;) {
        uint32_t index = roll(&seed, TDI_COUNT(tokens));
        visitor *v = &the.visitors[index];
        if (!v->room || roll(&seed, 8) == 0) {
            go(v, roll(&seed, 2));
            come((int)index, rooms[roll(&seed, 2)], tokens[index]);
        }
        tdi_room_step(v->room);
        uv_run(&the.loop, UV_RUN_NOWAIT);
        if (the.venue.counters.save_commits > commits) {
            commits += (uint64_t)write(pipe, "c", 1);
        }
    }
}

TEST(two_hundred_kills_leave_every_save_whole_and_no_step_split) {
    uint64_t seed = 200;
    totals last = {0};
    for (int kill_number = 0; kill_number < KILLS; kill_number++) {
        int ends[2], status;
        assert_int_equal(pipe(ends), 0);
        pid_t server = fork();
        assert_true(server >= 0);
        if (server == 0) {
            serve_until_killed(ends[1], (uint64_t)kill_number);
        }
        close(ends[1]);
        // One in five is killed as it starts, while it may be recovering from the last.
        uint32_t commits = kill_number % 5 == 4 ? 0 : 1 + roll(&seed, 3);
        for (uint32_t i = 0; i < commits; i++) {
            assert_int_equal(read(ends[0], &(char){0}, 1), 1);
        }
        usleep(roll(&seed, 8000));
        kill(server, SIGKILL);
        assert_int_equal(waitpid(server, &status, 0), server);
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
        close(ends[0]);
        // Looking tidies the file, so every fifth server finds it as the kill left it.
        if (kill_number % 5 != 3) {
            totals now = stored_totals();
            assert_int_equal(now.coins_made, 0);
            assert_true(now.steps >= last.steps + commits && now.visits >= last.visits);
            last = now;
        }
    }
    assert_true(last.visits > KILLS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(two_hundred_kills_leave_every_save_whole_and_no_step_split)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
