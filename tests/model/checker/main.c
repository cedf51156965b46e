/* Usage: model-checker SUBJECT [MORE]
 * Checks a subject's models and their mutants. MORE is added to each bound, for a deeper search. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"
#include "checker.h"
#include "orders.h"

static unsigned more_deviations, n_models;
static bool failed;

/* The sites that the present model has reached. */
static const struct order_site *sites[256], *weakened;
static size_t n_sites;

/* Each file that includes an inline function has its own copy of the function's sites. */
static bool is_same(const struct order_site *a, const struct order_site *b)
{
    return a->line == b->line && a->order == b->order && strcmp(a->function, b->function) == 0;
}

int order_at(struct order_site *site)
{
    if (running < 0)
        return site->order;
    if (site->listed_for != n_models) {
        site->listed_for = n_models;
        size_t i = 0;
        while (i < n_sites && !is_same(site, sites[i]))
            i++;
        REQUIRE(i < COUNT_OF(sites));
        sites[i] = site;
        n_sites += i == n_sites;
    }
    return weakened && is_same(site, weakened) ? __ATOMIC_RELAXED : site->order;
}

/* Low bounds come first, so that a fault is shown by a simple execution. */
static struct verdict search_up_to(unsigned bound)
{
    for (unsigned low = 0; low < bound && low < 3; low++) {
        struct verdict verdict = search(low);
        if (verdict.fault)
            return verdict;
    }
    return search(bound);
}

static void check_mutation(const struct mutation *mutation, unsigned bound)
{
    bool reached = false;
    for (size_t i = 0; i < n_sites; i++) {
        if (sites[i]->order != mutation->order ||
            strcmp(sites[i]->function, mutation->function) != 0)
            continue;
        reached = true;
        weakened = sites[i];
        struct verdict verdict = search_up_to(bound);
        bool caught = verdict.fault && verdict.fault != CHECKER_LIMIT;
        printf("  %s with line %d of %s relaxed, at bound %u: %s\n",
               caught ? "caught" : "FAILED: not caught", weakened->line, weakened->function,
               verdict.bound, verdict.text);
        failed |= !caught;
        weakened = NULL;
    }
    if (!reached)
        printf("  FAILED: no such order is reached in %s\n", mutation->function);
    failed |= !reached;
}

void model_check(const struct model *model)
{
    n_models++;
    n_sites = 0;
    search_forget_threads();
    model->set_up(model->argument);
    unsigned bound = size_min(model->bound + more_deviations, EXHAUSTIVE);
    struct verdict verdict = search_up_to(bound);
    bool as_expected = verdict.fault == model->expected;
    printf("%s%s: %s, in %lu executions\n", as_expected ? "" : "FAILED: ", model->name,
           verdict.fault ? verdict.text : "no fault", verdict.executions);
    failed |= !as_expected;
    if (!as_expected && verdict.fault)
        search_print_failure();
    for (const struct mutation *each = model->mutations; as_expected && each && each->function;
         each++)
        check_mutation(each, bound);
    fflush(stdout);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*check)(void);
    } subjects[] = {{"litmus", check_litmus}, {"event_count", check_event_count},
                    {"ring", check_ring},     {"transport", check_transport},
                    {"queue", check_queue},   {"fence", check_fence}};
    more_deviations = argc > 2 ? strtoul(argv[2], NULL, 10) : 0;
    for (size_t i = 0; argc > 1 && i < COUNT_OF(subjects); i++) {
        if (strcmp(argv[1], subjects[i].name) == 0) {
            subjects[i].check();
            return failed;
        }
    }
    fprintf(stderr, "Usage: %s SUBJECT [MORE]\n", argv[0]);
    return 2;
}
