/* Every collective algorithm, on teams of up to 1,000 members, with no job. */
#include "coll/algorithms.h"
#include "harness/unit.h"
#include "simulator.h"
#include "transport/topology.h"

#define MAX_MEMBERS 1000

/* The function x -> scale * x + shift. Composition is associative, and commutative only if every
 * scale is 1. A scale is odd, so a missing or repeated operand always shows. */
struct item {
    uint32_t scale, shift;
};

enum placement {
    ONE_HOST,
    OWN_HOSTS,
    THREE_IN_A_ROW,
    ROUND_ROBIN,
    PLACEMENTS
};

static int n, host_of[MAX_MEMBERS];
static struct team teams[MAX_MEMBERS];
static struct collective members[MAX_MEMBERS];
static struct item *targets[MAX_MEMBERS], *sources[MAX_MEMBERS];
static bool keeps_order; /* whether the case promises to combine in the order of the ranks */

static struct item then(struct item first, struct item second)
{
    return (struct item){first.scale * second.scale, first.shift * second.scale + second.shift};
}

static void compose(void *out, const void *left, const void *right, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ((struct item *)out)[i] =
            then(((const struct item *)left)[i], ((const struct item *)right)[i]);
}

static struct item item_of(int rank, size_t index)
{
    uint64_t bits = random_at(rank, index);
    return (struct item){keeps_order ? bits | 1 : 1, bits >> 32};
}

static struct item reduction_over(int first, int end, size_t index)
{
    struct item result = {1, 0};
    for (int rank = first; rank < end; rank++)
        result = then(result, item_of(rank, index));
    return result;
}

static void check_item(struct item actual, struct item expected)
{
    CHECK(actual.scale == expected.scale && actual.shift == expected.shift);
}

static void check_targets_equal(size_t count)
{
    for (int pe = 1; pe < n; pe++)
        CHECK(memcmp(targets[pe], targets[0], count * sizeof(struct item)) == 0);
}

/* Makes the library see the job as `pe` does. */
static void become(int pe)
{
    static int local_rank_of[MAX_MEMBERS];
    int n_local = 0, n_hosts = 0;
    for (int other = 0; other < n; other++) {
        local_rank_of[other] = host_of[other] == host_of[pe] ? n_local++ : -1;
        n_hosts += host_of[other] == n_hosts;
    }
    topology_state = (struct topology){.pe = pe,
                                       .n_pes = n,
                                       .n_hosts = n_hosts,
                                       .host_of = host_of,
                                       .n_local = n_local,
                                       .local_rank_of = local_rank_of};
}

/* Starts a member's schedule, with buffers of so many items. */
static struct collective *begin(int pe, size_t target_count, size_t source_count)
{
    become(pe);
    free(targets[pe]);
    free(sources[pe]);
    targets[pe] = zeroed(target_count + 1, sizeof(struct item));
    sources[pe] = zeroed(source_count + 1, sizeof(struct item));
    for (size_t i = 0; i < source_count; i++)
        sources[pe][i] = item_of(pe, i);
    schedule_begin(&members[pe], "test", &teams[pe], 0);
    members[pe].reduction = (struct reduction){compose, sizeof(struct item), 0};
    return &members[pe];
}

static void allreduce(size_t count, bool in_place)
{
    /* Recursive doubling keeps the order, which is what gives every member the same bits. */
    keeps_order = count * sizeof(struct item) <= SCHEDULE_EAGER_LOCAL && teams[0].hosts_in_order;
    for (int pe = 0; pe < n; pe++) {
        struct collective *member = begin(pe, count, count);
        if (in_place)
            memcpy(targets[pe], sources[pe], count * sizeof(struct item));
        hierarchy_allreduce(member, &teams[pe], targets[pe], in_place ? targets[pe] : sources[pe],
                            count * sizeof(struct item));
    }
    simulate(members, host_of, n);
    for (size_t i = 0; i < count; i++)
        check_item(targets[0][i], reduction_over(0, n, i));
    check_targets_equal(count);
}

static void reduce_by_program(size_t count, bool variant __attribute__((unused)))
{
    for (int pe = 0; pe < n; pe++) {
        struct collective *member = begin(pe, count, count);
        const void *result = algorithm_reduce_by_program(member, &teams[pe].all, sources[pe],
                                                         count * sizeof(struct item));
        schedule_add_copy(member, targets[pe], result, count * sizeof(struct item));
    }
    simulate(members, host_of, n);
    for (size_t i = 0; i < count; i++)
        check_item(targets[0][i], reduction_over(0, n, i));
}

static void reduce_runs(size_t length, bool whole_team)
{
    int run = whole_team ? n : (int)length;
    for (int pe = 0; pe < n; pe++) {
        size_t count = (binomial_subtree(pe, n) - 1) / run + 1;
        struct collective *member = begin(pe, count, 0);
        for (size_t i = 0; i < count; i++)
            targets[pe][i] = i ? (struct item){1, 0} : item_of(pe, 0);
        algorithm_reduce_runs(member, &teams[pe].all, targets[pe], sizeof(struct item), run);
    }
    simulate(members, host_of, n);
    for (int first = 0; first < n; first += run)
        check_item(targets[0][first / run],
                   reduction_over(first, first + run < n ? first + run : n, 0));
}

static void broadcast(size_t count, bool from_the_middle)
{
    int root = from_the_middle ? n * 2 / 3 : 0;
    for (int pe = 0; pe < n; pe++) {
        struct collective *member = begin(pe, count, pe == root ? count : 0);
        hierarchy_broadcast(member, &teams[pe], root, targets[pe], sources[pe],
                            count * sizeof(struct item));
    }
    simulate(members, host_of, n);
    CHECK(all_zero(targets[root], count * sizeof(struct item)));
    memcpy(targets[root], sources[root], count * sizeof(struct item));
    check_targets_equal(count);
}

static void allgather(size_t count, bool uneven)
{
    size_t offsets[MAX_MEMBERS + 1] = {0};
    for (int pe = 0; pe < n; pe++)
        offsets[pe + 1] = offsets[pe] + (uneven ? count * (pe % 3) : count) * sizeof(struct item);
    struct blocks blocks = {offsets[n], uneven ? 0 : offsets[1], uneven ? offsets : NULL};
    for (int pe = 0; pe < n; pe++) {
        size_t size = offsets[pe + 1] - offsets[pe];
        struct collective *member =
            begin(pe, offsets[n] / sizeof(struct item), size / sizeof(struct item));
        memcpy((char *)targets[pe] + offsets[pe], sources[pe], size);
        hierarchy_allgather(member, &teams[pe], (char *)targets[pe], blocks);
    }
    simulate(members, host_of, n);
    for (int pe = 0; pe < n; pe++)
        CHECK(
            !memcmp((char *)targets[0] + offsets[pe], sources[pe], offsets[pe + 1] - offsets[pe]));
    check_targets_equal(offsets[n] / sizeof(struct item));
}

static void alltoall(size_t count, bool in_place)
{
    for (int pe = 0; pe < n; pe++) {
        struct collective *member = begin(pe, n * count, n * count);
        if (in_place)
            memcpy(targets[pe], sources[pe], n * count * sizeof(struct item));
        algorithm_alltoall(member, &teams[pe].all, (char *)targets[pe],
                           (char *)(in_place ? targets : sources)[pe], count * sizeof(struct item));
    }
    simulate(members, host_of, n);
    for (int to = 0; to < n; to++)
        for (int from = 0; from < n; from++)
            CHECK(!memcmp(targets[to] + from * count, sources[from] + to * count,
                          count * sizeof(struct item)));
}

static void scan(size_t count, bool inclusive)
{
    for (int pe = 0; pe < n; pe++) {
        struct collective *member = begin(pe, count, count);
        algorithm_scan(member, &teams[pe].all, targets[pe], sources[pe],
                       count * sizeof(struct item), inclusive);
    }
    simulate(members, host_of, n);
    for (size_t i = 0; i < count; i++) {
        struct item below = {1, 0};
        for (int pe = 0; pe < n; below = then(below, item_of(pe++, i)))
            check_item(targets[pe][i], inclusive ? then(below, item_of(pe, i))
                                       : pe      ? below
                                                 : (struct item){0});
    }
}

/* Runs both variants of a case on every team of up to `max_members`. */
static void on_teams(void (*run)(size_t count, bool variant), size_t count, int max_members,
                     enum placement placements)
{
    static const int large[] = {63, 64, 65, 100, 257, MAX_MEMBERS};
    for (size_t i = 0; i < 33 + COUNT_OF(large); i++) {
        n = i < 33 ? (int)i + 1 : large[i - 33];
        for (enum placement place = 0; place < placements && n <= max_members; place++) {
            for (int pe = 0; pe < n; pe++)
                host_of[pe] = (int[]){0, pe, pe / 3, pe % 5}[place];
            for (int pe = 0; pe < n; pe++) {
                become(pe);
                team_init(&teams[pe], &(struct team){.all = {n, pe, 0, 1, NULL}}, 0, 0, 1, n);
            }
            for (int variant = 0; variant < 2; variant++) {
                describe("%d members, placement %d, %zu items, variant %d", n, place, count,
                         variant);
                keeps_order = true;
                run(count, variant);
            }
            for (int pe = 0; pe < n; pe++)
                team_release(&teams[pe]);
        }
    }
}

TEST(barrier)
{
    on_teams(allreduce, 0, MAX_MEMBERS, PLACEMENTS);
}

TEST(recursive_doubling)
{
    on_teams(allreduce, 3, MAX_MEMBERS, PLACEMENTS);
}

TEST(rabenseifner)
{
    on_teams(allreduce, SCHEDULE_EAGER_LOCAL / sizeof(struct item) + 1, MAX_MEMBERS, PLACEMENTS);
    on_teams(allreduce, SCHEDULE_FRAGMENT / sizeof(struct item) + 1, 100, PLACEMENTS);
}

TEST(binomial_reductions)
{
    on_teams(reduce_by_program, 3, MAX_MEMBERS, 1);
    on_teams(reduce_runs, 1, MAX_MEMBERS, 1);
    on_teams(reduce_runs, 4, MAX_MEMBERS, 1);
}

TEST(binomial_broadcast)
{
    on_teams(broadcast, 3, MAX_MEMBERS, PLACEMENTS);
}

TEST(scatter_and_allgather_broadcast)
{
    on_teams(broadcast, 128 * KIB / sizeof(struct item) + 1, 33, PLACEMENTS);
    on_teams(broadcast, 128 * KIB / sizeof(struct item), MAX_MEMBERS, 1);
}

TEST(bruck_allgather)
{
    on_teams(allgather, 1, MAX_MEMBERS, PLACEMENTS);
    on_teams(allgather, 300, 33, PLACEMENTS);
}

TEST(bruck_alltoall)
{
    on_teams(alltoall, 1, MAX_MEMBERS, 1);
}

/* Its memory grows with the square of the team's size. */
TEST(direct_alltoall)
{
    on_teams(alltoall, 33, 257, 1);
    on_teams(alltoall, 300, 33, 1);
}

TEST(scans)
{
    on_teams(scan, 1, MAX_MEMBERS, 1);
    on_teams(scan, 300, MAX_MEMBERS, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(barrier),
        cmocka_unit_test(recursive_doubling),
        cmocka_unit_test(rabenseifner),
        cmocka_unit_test(binomial_reductions),
        cmocka_unit_test(binomial_broadcast),
        cmocka_unit_test(scatter_and_allgather_broadcast),
        cmocka_unit_test(bruck_allgather),
        cmocka_unit_test(bruck_alltoall),
        cmocka_unit_test(direct_alltoall),
        cmocka_unit_test(scans),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
