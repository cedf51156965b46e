// Streams, arrays and their handlers, on one thread and on several.
#include <pthread.h>

#include <thread>

#include "support.hpp"

static void items_and_runs()
{
    long sum = 0, count = 0;
    peal::stream<triple> runs([&](peal::span<const triple> run) {
        for (const triple &item : run)
            count += item.a == me && item.b == -item.c;
    });
    // The handler can only be moved, sends to its own stream, and outlasts the stream's scope.
    {
        peal::stream<int> countdown([&, step = std::make_unique<int>(1)](auto left) {
            sum += left;
            runs.send(next_pe(), {next_pe(), left, -left});
            if (left > 1)
                countdown.send(next_pe(), left - *step);
        });
        countdown.send(me, 100);
        countdown.send_many({next_pe(), me}, {3, 2});
        CHECK_THROWS(PEAL_ERR_PE, countdown.send(n_pes, 1));
        CHECK_THROWS(PEAL_ERR_ARGUMENT, countdown.send_many({0}, {1, 2}));
    }
    CHECK_EQUAL(sum, 5050 + 6 + 3);
    CHECK_EQUAL(count, 105);
}

static void streams_of_strings()
{
    std::size_t bytes = 0, count = 0;
    peal::stream<std::string> views([&](std::string_view text) {
        CHECK(text == std::string(text.size(), char(text.size())));
        bytes += text.size();
    });
    peal::stream<std::string> copies([&](const std::string &text) { views.send(me, text); });
    peal::stream<std::string> runs([&](peal::strings run) {
        CHECK(run[0] == *run.begin());
        count += run.size();
        copies.send_many(std::vector<int>(run.size(), next_pe()), run);
    });
    for (std::size_t length = 0; length < 200; length++)
        runs.send(next_pe(), std::string(length, char(length)));
    CHECK_THROWS(PEAL_ERR_LIMIT, runs.send(0, std::string(PEAL_MAX_PAYLOAD + 1, 'x')));
    CHECK_SAYS("an item is longer than the limit of " + std::to_string(PEAL_MAX_PAYLOAD),
               runs.send_many({0}, {std::string(PEAL_MAX_PAYLOAD + 1, 'x')}));
    peal::barrier();
    CHECK_EQUAL(count, 200);
    CHECK_EQUAL(bytes, 199 * 200 / 2);
}

static void arrays_of_numbers()
{
    for (peal_distribution distribution : {PEAL_BLOCK, PEAL_CYCLIC}) {
        peal::array<double> array(101, distribution);
        CHECK_EQUAL(peal::allreduce(array.local().size()), array.size());
        const std::vector<int> indices = {0, 50, 100, 50};
        const unsigned long row_starts[] = {0, 1, 4};
        array.add(100, 0.5);
        array.scatter(PEAL_ADD, indices, std::vector<long>{1, 2, 3, 4});
        array.scatter_value(PEAL_ADD, indices, 10);
        array.scatter_rows(PEAL_ADD, indices, row_starts, std::vector<double>{100, 200});
        array.update(7, PEAL_MAX, me);
        array.put(8, -1);
        array.put_block(47, {1, 2});
        peal::barrier();
        auto values = array.gather(indices);
        auto largest = array.get(7), put = array.get(8), in_block = array.get(48);
        auto none = array.gather(std::vector<int>());
        peal::barrier();
        CHECK((values.get() ==
               std::vector<double>{111. * n_pes, 426. * n_pes, 213.5 * n_pes, 426. * n_pes}));
        CHECK(largest.get() == n_pes - 1 && put.get() == -1 && in_block.get() == 2 &&
              none.get().empty());

        CHECK_THROWS(PEAL_ERR_RANGE, array.add(101, 1));
        CHECK_THROWS(PEAL_ERR_RANGE, array.get(101));
        CHECK_THROWS(PEAL_ERR_ARGUMENT, array.scatter(PEAL_ADD, indices, row_starts));
        CHECK_THROWS(PEAL_ERR_RANGE, array.scatter_rows(PEAL_ADD, indices, std::vector<int>{0, 5},
                                                        std::vector<int>{1}));
    }
    CHECK(peal::array<int>(0).local().empty());
    CHECK_EQUAL(peal::array<int>(1).local().size(), me == 0);
    CHECK_THROWS(PEAL_ERR_ARGUMENT, peal::array<int>(1).update(0, PEAL_COMPARE_SWAP, 1));
    CHECK_THROWS(PEAL_ERR_OVERFLOW, peal::array<long>(UINT64_MAX));
    if (n_pes > 1)
        CHECK_THROWS(PEAL_ERR_ARGUMENT, peal::array<int>(11 + is_last_pe()));
}

static void handlers_on_elements()
{
    struct cell {
        long product = 1, index = -1;
    };
    peal::array<cell> cells(20);
    long factor = 3;
    peal::handler<cell, int> multiply(
        [&](cell &element, int by) { element.product *= by * factor; });
    peal::handler<cell, char> label([&](std::uint64_t index, cell &element, char) {
        element.index = long(index);
        if (index + 1 < cells.size())
            cells.invoke(index + 1, label, 0);
    });
    cells.put(5, {2, 0});
    peal::barrier();
    cells.invoke(5, multiply, -1);
    cells.invoke(0, label, 0);
    cells.for_each([](std::uint64_t index, const cell &element) {
        long product = 2;
        for (int pe = 0; pe < n_pes; pe++)
            product *= -3;
        CHECK_EQUAL(element.index, index);
        CHECK_EQUAL(element.product, index == 5 ? product : 1);
    });
    CHECK_EQUAL(cells.owner(19), n_pes - 1);
}

// Handlers issue on the context that runs them, whichever thread that is.
static void threads()
{
    constexpr int n_threads = 3, n_items = 2000;
    peal::set_contexts(n_threads);
    peal::map<int, long> counts;
    long handled[n_threads] = {};
    peal::stream<int> keys(
        [&](int key) {
            handled[peal::context()]++;
            counts.increment(key);
        },
        peal::handling::concurrent);
    auto work = [&](int thread) {
        peal::use_context scope(thread);
        for (int i = 0; i < n_items; i++)
            keys.send(next_pe(), i % 100);
        peal::poll();
        peal::context_barrier();
        auto count = counts.find(thread);
        (void)counts.find(thread);
        peal::context_barrier();
        CHECK(count.get() == n_items / 100 * n_threads * n_pes);
        keys.send(next_pe(), -1);
    };
    std::thread first(work, 1), second(work, 2);
    work(0);
    first.join();
    second.join();
    peal::barrier();
    CHECK_EQUAL(peal::context(), 0);
    for (long each : handled)
        CHECK_EQUAL(each, n_items + 1);
    peal::set_contexts(1);
}

// Another thread's collective call may end between a result's allocation and its look-up. A range
// that makes a barrier when it is read has the same effect every time.
static void a_phase_ends_before_the_issue()
{
    struct slow_range {
        int index = 0;
        std::size_t size() const { return 1; }
        const int *data() const
        {
            peal::barrier();
            return &index;
        }
    };
    peal::array<int> array(1);
    array.put(0, 7);
    auto values = array.gather(slow_range());
    CHECK(!values.ready());
    peal::barrier();
    CHECK_EQUAL(values.get()[0], 7);
}

// peal::barrier completes nothing while a living thread holds a context, and results must say so.
static void results_wait_for_a_holder()
{
    peal::set_contexts(2);
    peal::set<int> numbers;
    numbers.insert(1);
    peal::barrier();
    pthread_barrier_t step;
    pthread_barrier_init(&step, nullptr, 2);
    std::thread holder([&] {
        peal::use_context scope(1);
        numbers.insert(2);
        pthread_barrier_wait(&step);
        pthread_barrier_wait(&step);
    });
    pthread_barrier_wait(&step);
    auto found = numbers.contains(1);
    peal::barrier();
    CHECK_THROWS(PEAL_ERR_STATE, found.get());
    pthread_barrier_wait(&step);
    holder.join();
    pthread_barrier_destroy(&step);
    peal::barrier();
    CHECK(found.get());
    peal::set_contexts(1);
}
