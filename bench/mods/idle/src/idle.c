#include <tandem/mod.h>

void td_mod_on_tick(void) {
}
