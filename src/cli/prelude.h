// <tandem/tandem.h>, precompiled. Reading it is up to half the work of compiling a game's file.
//
// A compiler may refuse what its last version precompiled, so a prelude is trusted only by the session that
// made it, and only a command that builds again and again makes one.
#pragma once

#include "cli/compiler.h"
#include "cli/sources.h"

// Makes one for each target, unless the sources' session has. The caller holds the lock on the builds.
bool tdi_make_preludes(const tdi_sources *sources, td_error *error);

// Has the job that compiles a source use the prelude, if there is one and it cannot change what the source
// means: that is, if nothing but other includes comes before the source's own include of the header.
void tdi_offer_prelude(tdi_job *job, const tdi_sources *sources, const char *source, tdi_target target);
