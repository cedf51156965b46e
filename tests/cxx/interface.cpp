// Usage: interface [ENDING]
// Runs every case of peal.hpp in one job, or one of those that end the job.
#include "collectives.hpp"
#include "lifetimes.hpp"
#include "maps.hpp"
#include "streams.hpp"

#define CASE(name)  \
    {               \
#name, name \
    }

static const test_case cases[] = {
    CASE(integer_keys),
    CASE(string_keys),
    CASE(combining_functions),
    CASE(forms_of_combining_functions),
    CASE(sets),
    CASE(map_errors),
    CASE(visitors_exception_reaches_the_caller),
    CASE(results_may_die_early),
    CASE(items_and_runs),
    CASE(streams_of_strings),
    CASE(arrays_of_numbers),
    CASE(handlers_on_elements),
    CASE(threads),
    CASE(results_wait_for_a_holder),
    CASE(a_phase_ends_before_the_issue),
    CASE(reductions_and_broadcast),
    CASE(gathers_and_exchanges),
    CASE(handlers_make_the_arguments),
    CASE(sorting),
    CASE(moves),
    CASE(exceptions_postpone_the_release),
    CASE(functions_with_no_captures_outlast_an_exception),
};

static const test_case endings[] = {
    CASE(one_pe_throws),       CASE(one_pe_carries_on),          CASE(stream_throws),
    CASE(items_come_too_late), CASE(pes_destroy_different_maps),
};

static void run(const test_case &test)
{
    std::snprintf(check_context.variant, sizeof check_context.variant, "%s", test.name);
    test.run();
}

int main(int argc, char **argv)
try {
    {
        peal::job job;
        me = check_context.pe = peal::my_pe();
        n_pes = check_context.n_pes = peal::n_pes();
        for (const test_case &test : endings)
            if (argc > 1 && std::strcmp(argv[1], test.name) == 0)
                run(test);
        if (argc > 1)
            return 0;
        for (const test_case &test : cases)
            run(test);
    }
    run(CASE(containers_may_outlive_the_job));
} catch (const std::exception &error) {
    std::fprintf(stderr, "caught in main, from %s: %s\n", check_context.variant, error.what());
    return 3;
}
