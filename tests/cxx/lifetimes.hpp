// Moving and destroying containers, above all while an exception is on its way.
#include "support.hpp"

static void moves()
{
    auto token = std::make_shared<int>(0);
    peal::stream<int> first([token](int item) { *token += item; });
    first.send(next_pe(), 1);
    std::vector<peal::stream<int>> streams;
    streams.push_back(std::move(first));
    streams.emplace_back([](int) {});
    streams[0].send(next_pe(), 2);
    // NOLINTNEXTLINE(bugprone-use-after-move): that is the test
    CHECK_THROWS(PEAL_ERR_HANDLE, first.send(0, 1));
    streams[0] = std::move(streams[1]);
    CHECK(*token == 3 && token.use_count() == 1);

    peal::map<long, long> a, b;
    a.put(1, 1);
    std::swap(a, b);
    CHECK(a.size() == 0 && b.size() == 1);
    peal_map released = b.handle();
    b = peal::map<long, long>();
    CHECK_EQUAL(peal_map_clear(released), PEAL_ERR_HANDLE);

    peal::array<int> array(10), other = std::move(array);
    CHECK(array.size() == 0 && array.local().empty() && other.size() == 10);
}

// Whether all PEs throw or only one, they end up having released the same things.
static void exceptions_postpone_the_release()
{
    for (bool all_throw : {true, false}) {
        auto token = std::make_shared<int>(0);
        peal_map handle = 0;
        bool throws = all_throw || is_last_pe();
        try {
            peal::job nested;
            peal::array<double> array(100);
            peal::map<long, long> map;
            peal::stream<int> stream([token, captured = peal::set<int>()](int) {});
            handle = map.handle();
            array.add(99, 1);
            map.increment(me);
            auto value = map.find(me);
            if (throws)
                throw std::runtime_error("thrown");
        } catch (const std::runtime_error &) {
            CHECK_EQUAL(token.use_count(), 2);
        }
        CHECK_EQUAL(peal::allreduce(int(throws)), all_throw ? n_pes : 1);
        CHECK_EQUAL(token.use_count(), 1);
        CHECK_EQUAL(peal_map_clear(handle), PEAL_ERR_HANDLE);
    }
}

static void functions_with_no_captures_outlast_an_exception()
{
    static int handled;
    try {
        peal::map<int, long> lambda([](long &a, long b) { a += b; });
        peal::map<int, long> pointer(+[](long a, long b) { return a + b; });
        peal::stream<int> stream([](int item) { handled += item; });
        for (int i = 0; i < 10; i++) {
            lambda.combine(0, 1);
            pointer.combine(0, 1);
            stream.send(next_pe(), 1);
        }
        throw std::runtime_error("every PE");
    } catch (const std::runtime_error &) {
        CHECK_EQUAL(peal::allreduce(handled), 10 * n_pes);
    }
    CHECK_EQUAL(handled, 10);
}

static void containers_may_outlive_the_job()
{
    std::optional<peal::job> job(std::in_place);
    std::optional<peal::array<int>> array(std::in_place, 10);
    std::optional<peal::set<int>> set(std::in_place), stale(std::in_place);
    auto found = set->contains(1);
    job.reset();
    CHECK(!found.get());
    CHECK_THROWS(PEAL_ERR_STATE, peal::my_pe());
    CHECK_THROWS(PEAL_ERR_STATE, set->size());
    CHECK_THROWS(PEAL_ERR_STATE, peal::set<int>());
    CHECK_SAYS("declare a peal::job first", peal::set<int>());
    set.reset();

    job.emplace();
    peal::array<int> new_array(10);
    peal::set<int> a, b;
    array.reset();
    stale.reset();
    new_array.add(0, 1);
    CHECK_EQUAL(a.size() + b.size(), 0);
}

// ---- These end the job, and endings.sh reads what they say. ----

static void throw_on_last_pe()
{
    if (is_last_pe())
        throw std::runtime_error("the program's own words");
}

static void one_pe_throws()
{
    peal::array<int> array(10);
    peal::map<long, long> map;
    peal::stream<int> stream([](int) {});
    stream.send(next_pe(), 1);
    throw_on_last_pe();
    map.size();
}

static void one_pe_carries_on()
{
    try {
        one_pe_throws();
    } catch (const std::exception &error) {
        std::fprintf(stderr, "caught: %s\n", error.what());
    }
    peal::barrier();
}

static void stream_throws()
{
    peal::stream<int> stream([](int) { throw_on_last_pe(); });
    stream.send(next_pe(), 1);
    peal::barrier();
}

static void items_come_too_late()
{
    try {
        int local = 0;
        peal::stream<int> stream(
            [&](int) { FAIL("the handler ran after its scope, with %d", local); });
        stream.send(next_pe(), 1);
        throw 1;
    } catch (int) {
    }
    peal::barrier();
}

static void pes_destroy_different_maps()
{
    peal::set<int> sets[2];
    auto taken = std::move(sets[is_last_pe()]);
}
