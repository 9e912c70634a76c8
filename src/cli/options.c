#include "cli/options.h"

#include "base/characters.h"
#include "base/error.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 64, FIRST_CODE = 256, HELP_CODE = 'h' };

typedef struct parser {
    const tdi_usage *usage;
    struct option table[MOST_OPTIONS + 2];
    bool given[MOST_OPTIONS];
    int count;
    bool wants_help;
    td_error error;
} parser;

// A message may quote a stranger's file, which must not steer the terminal.
tdi_exit tdi_complain(const td_error *error) {
    char shown[sizeof "\\u0000" * sizeof error->message];
    char *end = shown;
    for (const char *at = error->message; *at;) {
        const char *start = at;
        uint32_t character = tdi_take_character(&at);
        bool is_plain = character == '\n' || !(tdi_is_control(character) || character == TDI_NO_CHARACTER);
        end += is_plain ? sprintf(end, "%.*s", (int)(at - start), start) : sprintf(end, "\\u%04x", character);
    }
    (void)fprintf(stderr, "tandem: %.*s\n", (int)(end - shown), shown);
    return TDI_EXIT_BAD_INPUT;
}

static void print_help(const tdi_usage *usage) {
    printf("Usage: tandem %s%s%s [flags]\n%s\n\n", usage->command->name, usage->operand ? " " : "",
           usage->operand ? usage->operand_name : "", usage->command->summary);
    for (const tdi_option *option = usage->options; option->name; option++) {
        int width = printf("  --%s %s", option->name, option->value_name ? option->value_name : "");
        printf("%*s %s\n", width < 23 ? 23 - width : 0, "", option->help);
    }
    printf("  %-21s %s\n", "--help", "print this");
    if (usage->notes) {
        printf("\n%s\n", usage->notes);
    }
}

// The index of the flag whose whole name is the first `length` bytes of `name`, or -1.
static int find_option(const parser *p, const char *name, size_t length) {
    for (int i = 0; i < p->count; i++) {
        if (strlen(p->table[i].name) == length && strncmp(p->table[i].name, name, length) == 0) {
            return i;
        }
    }
    return -1;
}

static bool refuse_flag(parser *p, const char *argument) {
    char typed[128];
    (void)snprintf(typed, sizeof typed, "%.*s", (int)strcspn(argument, "="), argument);
    tdi_suggestion suggestion = {.typed = typed + strspn(typed, "-")};
    for (int i = 0; i <= p->count; i++) {
        tdi_suggestion_offer(&suggestion, p->table[i].name);
    }
    td_fail(&p->error, TD_BAD_DATA, "%s has no flag '%s'", p->usage->command->name, typed);
    return suggestion.best ? tdi_error_append(&p->error, "; did you mean '--%s'?", suggestion.best)
                           : tdi_error_append(&p->error, "; see 'tandem %s --help'", p->usage->command->name);
}

static bool store_number(const tdi_option *option, const char *text, td_error *error) {
    char *end;
    errno = 0;
    if (option->natural) {
        *option->natural = strtoull(text, &end, 10);
        return (end != text && !*end && !errno && !strchr(text, '-')) ||
               td_fail(error, TD_BAD_DATA, "--%s takes a whole number from 0 to %llu, not '%s'", option->name,
                       (unsigned long long)UINT64_MAX, text);
    }
    double value = option->integer ? (double)(*option->integer = strtoll(text, &end, 10))
                                   : (*option->number = strtod(text, &end));
    return (end != text && !*end && value >= option->minimum && value <= option->maximum) ||
           td_fail(error, TD_BAD_DATA, "--%s takes a %snumber from %.15g to %.15g, not '%s'", option->name,
                   option->integer ? "whole " : "", option->minimum, option->maximum, text);
}

static bool store(const tdi_option *option, const char *text, td_error *error) {
    if (option->flag) {
        *option->flag = true;
    } else if (!*text) {
        return td_fail(error, TD_BAD_DATA, "--%s needs a value: --%s %s", option->name, option->name,
                       option->value_name);
    } else if (option->text) {
        *option->text = text;
    } else if (!option->texts) {
        return store_number(option, text, error);
    } else if (option->texts->count < TDI_MAX_REPEATS) {
        option->texts->items[option->texts->count++] = text;
    } else {
        return td_fail(error, TD_BAD_DATA, "--%s may be given at most %d times", option->name,
                       TDI_MAX_REPEATS);
    }
    return true;
}

// `code` is what getopt_long made of `argument`.
static bool take_flag(parser *p, const char *argument, int code) {
    // getopt_long takes abbreviations, which a flag added later would break.
    int index = argument[1] == '-' ? find_option(p, argument + 2, strcspn(argument + 2, "=")) : -1;
    if (index < 0) {
        return refuse_flag(p, argument);
    }
    const tdi_option *option = &p->usage->options[index];
    if (code == '?') {
        return td_fail(&p->error, TD_BAD_DATA, "--%s takes no value", option->name);
    }
    if (p->given[index] && !option->texts && !option->flag) {
        return td_fail(&p->error, TD_BAD_DATA, "--%s is given twice", option->name);
    }
    p->given[index] = true;
    return store(option, code == ':' ? "" : optarg, &p->error);
}

static bool take_operand(parser *p, const char *argument) {
    if (!p->usage->operand || *p->usage->operand) {
        return td_fail(&p->error, TD_BAD_DATA, "unexpected argument '%s'; see 'tandem %s --help'", argument,
                       p->usage->command->name);
    }
    *p->usage->operand = argument;
    return true;
}

static bool check_needs(parser *p) {
    for (int i = 0; i < p->count; i++) {
        const tdi_option *option = &p->usage->options[i];
        int needed = option->needs ? find_option(p, option->needs, strlen(option->needs)) : -1;
        if (p->given[i] && needed >= 0 && !p->given[needed]) {
            return td_fail(&p->error, TD_BAD_DATA, "--%s works only with --%s", option->name, option->needs);
        }
    }
    const tdi_usage *usage = p->usage;
    return !usage->operand || *usage->operand ||
           td_fail(&p->error, TD_BAD_DATA, "%s needs a %s: tandem %s %s", usage->command->name,
                   usage->operand_name, usage->command->name, usage->operand_name);
}

static bool parse(parser *p, int argc, char **argv) {
    optind = 0;
    // "-" keeps the arguments in order, and ":" keeps getopt_long from printing.
    for (int at = 1, code; (code = getopt_long(argc, argv, "-:h", p->table, NULL)) != -1; at = optind) {
        if (code == HELP_CODE) {
            p->wants_help = true;
            return false;
        }
        if (!(code == 1 ? take_operand(p, optarg) : take_flag(p, argv[at], code))) {
            return false;
        }
    }
    for (int at = optind; at < argc; at++) {
        if (!take_operand(p, argv[at])) {
            return false;
        }
    }
    return check_needs(p);
}

bool tdi_parse_options(const tdi_usage *usage, int argc, char **argv, tdi_exit *status) {
    parser p = {.usage = usage};
    for (const tdi_option *option = usage->options; option->name && p.count < MOST_OPTIONS; option++) {
        p.table[p.count] = (struct option){option->name, !option->flag, NULL, FIRST_CODE + p.count};
        p.count++;
    }
    p.table[p.count] = (struct option){"help", no_argument, NULL, HELP_CODE};
    *status = TDI_EXIT_OK;
    if (parse(&p, argc, argv)) {
        return true;
    }
    if (p.wants_help) {
        print_help(usage);
    } else {
        *status = tdi_complain(&p.error);
    }
    return false;
}
