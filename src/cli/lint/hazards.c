#include "cli/lint/hazards.h"

#include "cli/lint/program.h"
#include "files/disk.h"

#include <stdio.h>
#include <string.h>

// IEEE 754 fixes the results of sqrt, fabs, floor, fmod and their kin, so they are not here. These also go by
// their names with an f or an l at the end.
#define MATHS(instead, names) {"maths", "gives other bits on other platforms", instead, names}

static const tdi_hazard hazards[] = {
    {"clock", "reads the wall clock, which no replay repeats", "use step->number, step->dt and td_steps",
     " time clock clock_gettime gettimeofday timespec_get ftime times getrusage rdtsc rdtscp "
     "readcyclecounter readsteadycounter "},
    {"clock", "depends on the machine's time zone", "count time in steps, with step->number and td_steps",
     " localtime localtime_r mktime ctime ctime_r tzset "},
    {"clock", "stops the whole room on the wall clock",
     "keep the step at which to go on in a trait: step->number + td_steps(seconds)",
     " sleep usleep nanosleep clock_nanosleep thrd_sleep alarm "},
    {"random", "belongs to a random stream that snapshots and replays do not hold",
     "use td_random_below, td_random_between or td_random_bits",
     " rand srand rand_r random srandom random_r srandom_r initstate setstate drand48 erand48 lrand48 "
     "nrand48 mrand48 jrand48 srand48 seed48 lcong48 drand48_r lrand48_r mrand48_r arc4random arc4random_buf "
     "arc4random_uniform getrandom getentropy rdrand rdseed "},
    MATHS("use td_sin", " sin "),
    MATHS("use td_cos", " cos "),
    MATHS("use td_sin and td_cos", " sincos "),
    MATHS("use td_tan", " tan "),
    MATHS("use td_asin", " asin "),
    MATHS("use td_acos", " acos "),
    MATHS("use td_atan2", " atan2 carg "),
    MATHS("use td_atan2(x, 1)", " atan "),
    MATHS("use td_exp", " exp expm1 "),
    MATHS("use td_log", " log log1p "),
    MATHS("use td_log(x) / td_log(base)", " log2 log10 "),
    MATHS("use td_pow, or multiply", " pow powi exp2 exp10 cbrt "),
    MATHS("use sqrtf(x * x + y * y), or td_v3_length", " hypot cabs "),
    MATHS("write it with td_exp and td_log", " sinh cosh tanh asinh acosh atanh "),
    MATHS("use a const table, or write it with + - * / and the functions of <tandem/math.h>",
          " erf erfc tgamma lgamma gamma j0 j1 jn y0 y1 yn cexp clog cpow csqrt csin ccos ctan casin cacos "
          "catan csinh ccosh ctanh casinh cacosh catanh "),
    {"maths", "has 64 bits of precision in the room and 113 on the page", "use double",
     " " TDI_LONG_DOUBLE " "},
    {"maths", "changes the rounding for every room in the process, and WebAssembly has no such switch",
     "round each value with floorf, ceilf or roundf", " fesetround fesetenv "},
    {"order", "leaves equal items in an order that differs between C libraries",
     "use td_sort, which keeps equal items in the order that they had", " qsort qsort_r "},
    {"outside", "reads what lies outside the world, which no replay holds",
     "put the value in a trait, a plugin's options or a scene's props",
     " getenv secure_getenv environ getpid getppid gettid getuid gethostname uname getcwd sysconf setlocale "
     "pthread_self thrd_current fopen fopen64 freopen open open64 openat opendir stat access read pread "
     "fread fgets fgetc getc getchar getline scanf fscanf stdin system popen dlopen socket connect recv "
     "recvfrom "},
    {"outside", "runs code in an order that no replay repeats",
     "do the work in a system, spread over several steps if it is long", " pthread_create thrd_create fork "},
    {"outside", "cannot run on the page", "write it in C", " " TDI_INLINE_ASSEMBLY " "},
    {"global", "keeps its place in a hidden global, which all rooms share", "use strcspn or strtok_r",
     " strtok "},
};

static bool lists(const tdi_hazard *hazard, const char *name, size_t length) {
    char word[68];
    (void)snprintf(word, sizeof word, " %.*s ", (int)length, name);
    return strstr(hazard->names, word) != NULL;
}

const tdi_hazard *tdi_hazard_of(const char *symbol, char name[static 64]) {
    // A builtin is "llvm.sin.f32" or "llvm.x86.rdtsc", and glibc renames the scanf family.
    static const char *const prefixes[] = {"llvm.", "x86.", "__isoc99_", "__isoc23_"};
    for (size_t i = 0; i < TDI_COUNT(prefixes); i++) {
        symbol += strncmp(symbol, prefixes[i], strlen(prefixes[i])) == 0 ? strlen(prefixes[i]) : 0;
    }
    (void)snprintf(name, 64, "%.*s", (int)strcspn(symbol, "."), symbol);
    size_t length = strlen(name);
    if (tdi_ends_with(symbol, ".f32") && length < 63) {
        memcpy(name + length++, "f", 2);
    }
    bool has_suffix = length > 1 && strchr("fl", name[length - 1]);
    for (const tdi_hazard *hazard = hazards; hazard < hazards + TDI_COUNT(hazards); hazard++) {
        if (lists(hazard, name, length) ||
            (has_suffix && strcmp(hazard->rule, "maths") == 0 && lists(hazard, name, length - 1))) {
            return hazard;
        }
    }
    return NULL;
}
