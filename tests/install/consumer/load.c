// Loads a game's library, and prints the name of a trait that only the game has.
#include <tandem/tandem.h>

#include <dlfcn.h>
#include <stdio.h>

typedef const td_game_def *entry_fn(void);

int main(int argc, char **argv) {
    void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    entry_fn *entry = library ? (entry_fn *)dlsym(library, "td_game_entry") : NULL;
    td_error error = {0};
    td_game *game = entry ? td_game_create(entry(), &error) : NULL;
    td_world *world = game ? td_world_create(TD_WORLD_DEF(.game = game), &error) : NULL;
    if (!world || !td_world_step(world, &error)) {
        fprintf(stderr, "%s\n", entry ? error.message : dlerror());
        return 1;
    }
    puts(td_find_trait(world, "spring")->name);
    td_world_destroy(world);
    td_game_destroy(game);
    return 0;
}
