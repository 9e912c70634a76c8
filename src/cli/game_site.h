// A game's site: the page, the game's module, its assets, and game.json, which tells the page how to play.
#pragma once

#include "cli/project.h"
#include "room/site.h"

#define TDI_PLAYERS_PAGE "share/tandem/page"
#define TDI_DEVTOOLS_PAGE "share/tandem/devtools"

// Lists the site of a room.
bool tdi_gather_site(tdi_site *site, tdi_project *project, td_error *error);

// The same with the devtools' page, and with the module from the path `module`. Compressing that would take
// longer than sending it.
bool tdi_gather_devtools_site(tdi_site *site, tdi_project *project, const char *module, td_error *error);

// Writes a site that needs no room into a folder that is new, empty, or holds an older site. It plays the
// project's scene alone.
bool tdi_write_site(tdi_project *project, const char *folder, td_error *error);
