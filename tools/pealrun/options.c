/* Reads the command line. Options end at the program's name. */
#include "options.h"

#include "launch/pmi_wire.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PES_MAX 65536

static const char help[] =
    "Usage: pealrun -n N [OPTION]... PROGRAM [ARGUMENT]...\n"
    "Run PROGRAM as a job of N PEs on this host.\n"
    "\n"
    "  -n N, -np N       the number of PEs\n"
    "  --nodes K         split the PEs among K simulated hosts, joined by loopback TCP\n"
    "  -x NAME[=VALUE]   set a variable for the PEs, which inherit all others too\n"
    "  --bind cores      give each PE its share of the allowed cores (the default)\n"
    "  --bind none       let every PE run on any allowed core\n"
    "  -h, --help        print this text\n"
    "  -V, --version     print the version\n"
    "\n"
    "Output is forwarded by whole lines, and standard input goes to PE 0.\n"
    "If a PE fails, the others are ended and its status is returned.\n";

static _Noreturn void print_and_exit(const char *text)
{
    exit(fputs(text, stdout) < 0 || fflush(stdout) != 0 ? STATUS_FAILED : 0);
}

static bool is(const char *word, const char *spelling)
{
    return strcmp(word, spelling) == 0;
}

/* Whether the word at `*cursor` is the option `name`. If so, takes its value from after an '='
 * or from the next word, and leaves the cursor on the last word used. */
static bool take(char ***cursor, const char *name, const char **value)
{
    const char *word = **cursor;
    size_t length = strlen(name);
    if (strncmp(word, name, length) != 0 || (word[length] != '\0' && word[length] != '='))
        return false;
    *value = word[length] == '=' ? word + length + 1 : *++*cursor;
    if (!*value)
        die(STATUS_USAGE, "%s needs a value; see pealrun --help", name);
    return true;
}

static int parse_count(const char *things, const char *text)
{
    long count;
    if (!pmi_number(text, 1, PES_MAX, &count))
        die(STATUS_USAGE, "the number of %s must be from 1 to %d, not \"%s\"", things, PES_MAX,
            text);
    return (int)count;
}

static bool parse_binding(const char *text)
{
    if (!is(text, "cores") && !is(text, "none"))
        die(STATUS_USAGE, "--bind takes cores or none, not \"%s\"", text);
    return is(text, "cores");
}

static void export_variable(const char *text)
{
    size_t length = strcspn(text, "=");
    if (length == 0)
        die(STATUS_USAGE, "-x takes NAME or NAME=VALUE, not \"%s\"", text);
    char *name = allocated(strndup(text, length));
    if (text[length] == '=' && setenv(name, text + length + 1, 1) != 0)
        die(STATUS_FAILED, "out of memory");
    if (!getenv(name))
        fprintf(stderr, "pealrun: warning: -x %s: no such variable is set\n", name);
    free(name);
}

struct options options_parse(char **arguments)
{
    struct options options = {.bind = true};
    char **word = arguments;
    for (; *word && **word == '-' && !is(*word, "--"); word++) {
        const char *value;
        if (is(*word, "-h") || is(*word, "--help"))
            print_and_exit(help);
        else if (is(*word, "-V") || is(*word, "--version"))
            print_and_exit("pealrun (Peal) " PEAL_VERSION "\n");
        else if (take(&word, "-n", &value) || take(&word, "-np", &value) ||
                 take(&word, "--np", &value))
            options.n_pes = parse_count("PEs", value);
        else if (take(&word, "--nodes", &value))
            options.n_nodes = parse_count("nodes", value);
        else if (take(&word, "--bind", &value))
            options.bind = parse_binding(value);
        else if (take(&word, "-x", &value))
            export_variable(value);
        else if ((*word)[1] == 'n' && (*word)[2] >= '0' && (*word)[2] <= '9')
            options.n_pes = parse_count("PEs", *word + 2);
        else
            die(STATUS_USAGE, "unknown option %s; see pealrun --help", *word);
    }
    options.command = *word && is(*word, "--") ? word + 1 : word;
    if (!options.command[0])
        die(STATUS_USAGE, "no program to run; usage: pealrun -n N PROGRAM [ARGUMENT]...");
    if (options.n_pes == 0)
        die(STATUS_USAGE, "give the number of PEs: pealrun -n N %s", options.command[0]);
    if (options.n_nodes > options.n_pes)
        die(STATUS_USAGE, "--nodes %d needs at least as many PEs, not %d", options.n_nodes,
            options.n_pes);
    return options;
}
