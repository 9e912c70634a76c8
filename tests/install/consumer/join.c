// Joins the room at a link, and prints the player's number. It is compiled as C++ too.
#include <tandem/client.h>

#include <poll.h>
#include <stdio.h>

int main(int argc, char **argv) {
    td_error error = {TD_OK, ""};
    td_game *game = argc == 2 ? td_game_create(td_game_entry(), &error) : NULL;
    td_client *client = game ? td_client_create(TD_CLIENT_DEF(.game = game, .link = argv[1]), &error) : NULL;
    bool ok = client != NULL;
    while (ok && td_client_status_of(client)->state == TD_CLIENT_JOINING) {
        TD_CLIENT_HOLD(client, td_input, .moveZ = -1);
        ok = td_client_update(client, 0.001, &error);
        poll(NULL, 0, 5);
    }
    if (!ok || td_client_status_of(client)->state != TD_CLIENT_PLAYING) {
        fprintf(stderr, "%s\n", ok ? td_client_status_of(client)->reason : error.message);
        return 1;
    }
    printf("player %u\n", td_client_status_of(client)->player);
    td_client_destroy(client);
    td_game_destroy(game);
    return 0;
}
