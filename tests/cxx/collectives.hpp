// Collectives on values and vectors.
#include <algorithm>

#include "support.hpp"

static void reductions_and_broadcast()
{
    CHECK_EQUAL(peal::allreduce(me + 1), n_pes * (n_pes + 1) / 2);
    CHECK_EQUAL(peal::scan(2L), 2 * (me + 1));
    CHECK_EQUAL(peal::exclusive_scan(2U), 2 * me);
    CHECK((peal::allreduce(std::vector<double>{1. * me, -1. * me}, PEAL_MAX) ==
           std::vector<double>{n_pes - 1., 0}));
    CHECK(peal::any(is_last_pe()) && !peal::any(false));
    CHECK_THROWS(PEAL_ERR_ARGUMENT, peal::allreduce(1.0, PEAL_XOR));

    triple value(me, 0, 0);
    std::string text(me * 100, 'x');
    peal::broadcast(value, n_pes - 1);
    peal::broadcast(text, n_pes - 1);
    CHECK(value.a == n_pes - 1 && text == std::string(value.a * 100, 'x'));
    peal::broadcast(text = me ? "other" : "");
    CHECK(text.empty());
    CHECK_THROWS(PEAL_ERR_PE, peal::broadcast(value, n_pes));
}

// PE p gives p items to a gather, and p + q items for PE q to an exchange.
static void gathers_and_exchanges()
{
    std::vector<int> own(me, me), items, pes;
    std::vector<std::size_t> counts;
    for (int pe = 0; pe < n_pes; pe++) {
        counts.push_back(me + pe);
        items.insert(items.end(), me + pe, 10 * me + pe);
        pes.insert(pes.end(), me + pe, pe);
    }
    auto all = peal::allgather(own), at_root = peal::gather_to(n_pes - 1, own);
    auto blocks = peal::exchange(items, counts);
    std::vector<int> by_pe = peal::exchange_by_pe(items, pes);
    CHECK_EQUAL(all.size(), n_pes * (n_pes - 1) / 2);
    CHECK_EQUAL(at_root.size(), is_last_pe() ? all.size() : 0);
    CHECK(by_pe == std::vector<int>(blocks));
    for (int pe = 0; pe < n_pes; pe++) {
        CHECK_EQUAL(all.from(pe).size(), pe);
        CHECK_EQUAL(at_root.from(pe).size(), is_last_pe() ? pe : 0);
        CHECK_EQUAL(blocks.from(pe).size(), me + pe);
        for (int item : all.from(pe))
            CHECK_EQUAL(item, pe);
        for (int item : blocks.from(pe))
            CHECK_EQUAL(item, 10 * pe + me);
    }
    CHECK_THROWS(PEAL_ERR_PE, all.from(n_pes));

    // One PE's mistake throws on all.
    if (is_last_pe())
        items.push_back(0);
    CHECK_THROWS(PEAL_ERR_ARGUMENT, peal::exchange(items, counts));
    CHECK_THROWS(PEAL_ERR_ARGUMENT, peal::exchange_by_pe(items, pes));
    CHECK_THROWS(PEAL_ERR_ARGUMENT, peal::sort(items, pes));
    CHECK_SAYS(is_last_pe() ? "do not add up" : "another PE", peal::exchange(items, counts));
    CHECK_SAYS("one count for each PE", peal::exchange(items, {1, 2, 3, 4}));
    CHECK_SAYS(is_last_pe() ? "one PE for each" : "another PE", peal::exchange_by_pe(items, pes));
    CHECK_SAYS(is_last_pe() ? "one value for each" : "another PE", peal::sort(items, pes));
    CHECK_EQUAL(peal::exchange_by_pe(std::vector<int>{1, 2}, {next_pe(), me}).size(), 2);
}

// Each call comes while the items that make its arguments are still on their way.
static void handlers_make_the_arguments()
{
    constexpr int n = 100;
    std::vector<int> own, pes;
    std::vector<std::size_t> counts;
    long count = 0;
    peal::stream<int> stream([&](int item) {
        own.push_back(item);
        pes.push_back(0);
        counts.resize(n_pes);
        counts[0]++;
        count++;
    });
    auto send = [&] {
        peal::barrier();
        own = pes = {};
        counts = {};
        count = 0;
        for (int i = 0; i < n; i++)
            stream.send(next_pe(), i);
    };
    const int all = n * n_pes, at_first = me == 0 ? all : 0;
    CHECK_EQUAL((send(), peal::allreduce(count)), all);
    CHECK_EQUAL((send(), peal::allreduce(counts).at(0)), all);
    CHECK_EQUAL((send(), peal::scan(count)), n * (me + 1));
    CHECK_EQUAL((send(), peal::exclusive_scan(count)), n * me);
    CHECK((send(), peal::any(count)));
    CHECK_EQUAL((send(), peal::broadcast(own), own.size()), n);
    CHECK_EQUAL((send(), peal::allgather(own).size()), all);
    CHECK_EQUAL((send(), peal::gather_to(0, own).size()), at_first);
    CHECK_EQUAL((send(), peal::exchange(own, counts).size()), at_first);
    CHECK_EQUAL((send(), peal::exchange_by_pe(own, pes).size()), at_first);
    CHECK_EQUAL((send(), peal::sort(own), own.size()), n);
    CHECK_EQUAL((send(), peal::sort(own, pes), pes.size()), n);
    for (int i = 0; i < n; i++)
        CHECK_EQUAL(own[i], (me * n + i) / n_pes);
}

static void sorting()
{
    std::vector<int> keys;
    std::vector<triple> values;
    for (int i = 0; i < 100 + 300 * me; i++) {
        keys.push_back(int(random_at(me, i) % 50) - 25);
        values.emplace_back(keys.back(), me, i);
    }
    std::vector<int> expected = peal::allgather(keys), alone = keys;
    std::sort(expected.begin(), expected.end());
    peal::sort(alone);
    peal::sort(keys, values);
    CHECK(alone == keys && values.size() == keys.size());
    CHECK(std::vector<int>(peal::allgather(keys)) == expected);
    for (std::size_t i = 0; i < keys.size(); i++)
        CHECK(values[i].a == keys[i] &&
              int(random_at(values[i].b, values[i].c) % 50) - 25 == keys[i]);
}
