// Maps, sets and the results of look-ups.
#include <array>
#include <functional>
#include <map>

#include "support.hpp"

// Each round has one kind of update, since a mix would depend on the order. Every PE replays all
// PEs' updates into its model.
template <class Key> static void map_follows_model(Key (*key_of)(std::uint64_t))
{
    using table = peal::map<Key, long>;
    enum {
        ADD,
        MIN,
        INCREMENT,
        ERASE,
        IF_ABSENT,
        MAX,
        PUT,
        KINDS
    };
    void (table::*const single[])(typename table::key_view, peal::detail::operand<long>) = {
        &table::add, &table::min, nullptr, nullptr, nullptr, &table::max};
    table map;
    std::map<Key, long> model;
    for (int round = 0; round < 2 * KINDS; round++) {
        int kind = round % KINDS;
        std::vector<Key> keys;
        std::vector<long> operands;
        for (int i = 0; i < 100 * n_pes; i++) {
            std::uint64_t number = random_at(round, i) % 400;
            Key key = key_of(number);
            long operand = kind == INCREMENT ? 1 : long(random_at(round + 99, number) % 200) - 100;
            auto [entry, is_new] = model.emplace(key, operand);
            long &value = entry->second;
            if (kind == ERASE)
                model.erase(entry);
            else if (!is_new && kind != IF_ABSENT)
                value = kind == MIN   ? std::min(value, operand)
                        : kind == MAX ? std::max(value, operand)
                        : kind == PUT ? operand
                                      : value + operand;
            if (i % n_pes == me) {
                keys.push_back(key);
                operands.push_back(operand);
            }
        }
        for (std::size_t i = 0; round < KINDS && i < keys.size(); i++)
            kind == INCREMENT   ? map.increment(keys[i])
            : kind == ERASE     ? map.erase(keys[i])
            : kind == IF_ABSENT ? map.put_if_absent(keys[i], operands[i])
            : kind == PUT       ? map.put(keys[i], operands[i])
                                : (map.*single[kind])(keys[i], operands[i]);
        switch (round - KINDS) {
        case ADD:
            map.add_many(keys, operands);
            break;
        case MIN:
            map.min_many(keys, operands);
            break;
        case INCREMENT:
            map.increment_many(keys);
            break;
        case ERASE:
            map.erase_many(keys);
            break;
        case IF_ABSENT:
            map.put_if_absent_many(keys, operands);
            break;
        case MAX:
            map.max_many(keys, operands);
            break;
        case PUT:
            map.put_many(keys, operands);
            break;
        default:
            break;
        }
        CHECK_EQUAL(map.size(), model.size());
        std::size_t visited = 0;
        map.for_each([&](const Key &key, long value) {
            CHECK_EQUAL(value, model.at(key));
            CHECK_EQUAL(map.owner(key), me);
            visited++;
        });
        CHECK_EQUAL(peal::allreduce(visited), model.size());
    }

    std::vector<Key> keys;
    for (std::uint64_t number = 0; number < 500; number++)
        keys.push_back(key_of(number));
    auto values = map.find_many(keys);
    auto with_default = map.find_many(keys, 12345);
    auto present = map.contains_many(keys);
    peal::barrier();
    for (std::size_t i = 0; i < keys.size(); i++) {
        bool is_there = model.count(keys[i]);
        CHECK_EQUAL(present.get()[i], is_there);
        CHECK_EQUAL(values.get()[i].has_value(), is_there);
        CHECK_EQUAL(values.get()[i].value_or(12345), is_there ? model[keys[i]] : 12345);
        CHECK_EQUAL(with_default.get()[i], is_there ? model[keys[i]] : 12345);
    }

    auto best = map.top(5);
    CHECK_EQUAL(best.size(), 5);
    for (auto &[key, value] : best) {
        CHECK_EQUAL(model.at(key), value);
        model.erase(key);
        for (auto &other : model)
            CHECK(other.second <= value);
    }
    map.clear();
    CHECK_EQUAL(map.size(), 0);
}

static void integer_keys()
{
    map_follows_model<std::uint64_t>([](std::uint64_t number) { return number << 40; });
}

// The empty string is among them, and the others hold a NUL.
static void string_keys()
{
    map_follows_model<std::string>([](std::uint64_t number) {
        return number ? std::string(number % 40 + 1, '\0') + std::to_string(number) : "";
    });
}

static void combining_functions()
{
    int scale = 2;
    peal::map<std::pair<short, short>, triple> sums([&](triple &value, const triple &operand) {
        value.a += operand.a;
        value.c += scale * operand.c;
    });
    for (short i = 0; i < 50; i++)
        sums.combine({i, -i}, {me + 1, i, 1});
    sums.for_each([](std::pair<short, short> key, triple &value) {
        CHECK(key.second == -key.first && value.b == key.first);
        value.b = 7;
    });
    peal::barrier();
    auto there = sums.find({3, -3}), absent = sums.find({3, 3});
    peal::barrier();
    CHECK(!absent.get());
    CHECK_EQUAL(there.get()->a, n_pes * (n_pes + 1) / 2);
    CHECK_EQUAL(there.get()->b, 7);
    CHECK_EQUAL(there.get()->c, 2 * n_pes - 1);

    // A function that returns the value, on a type that needs more alignment than the table gives.
    peal::map<int, long double> wide([](long double a, long double b) { return a + b; }, 10);
    const int keys[] = {1, 2, 1};
    wide.combine_many(keys, std::array<long double, 3>{0.5, 1, 0.25});
    std::as_const(wide).for_each(
        [](int key, long double sum) { CHECK(sum == (key == 1 ? 0.75 : 1) * n_pes); });
    CHECK_EQUAL(wide.size(), 2);
}

template <class Value, class Combine> static void check_sums(Combine function)
{
    peal::map<int, Value> map(function);
    map.combine(0, 1);
    map.combine(0, std::atomic<Value>(2));
    map.for_each([](int, Value sum) { CHECK_EQUAL(sum, 3 * n_pes); });
}

// compilers.sh has the forms that must not compile.
static void forms_of_combining_functions()
{
    check_sums<long>([](auto &a, auto b) { a += b; });
    check_sums<long>([](auto &&a, auto &&b) { a += b; });
    check_sums<long>(+[](long &a, long b) { a += b; });
    check_sums<long>([](auto a, auto b) -> long long { return a + b; });
    check_sums<short>(std::plus<>());
}

static void sets()
{
    peal::set<std::string> words;
    words.insert("PE " + std::to_string(me));
    words.insert(std::string_view());
    words.insert_many({"a", "b"});
    words.insert_many(std::vector<const char *>{"b", "c"});
    words.insert_many(std::vector<std::string>());
    CHECK_EQUAL(words.size(), n_pes + 4);

    peal::set<std::size_t> lengths;
    words.for_each([&](std::string_view word) { lengths.insert(word.size()); });
    peal::barrier();
    auto there = lengths.contains(0), absent = lengths.contains(2);
    CHECK_EQUAL(lengths.size(), 3);
    CHECK(there.get() && !absent.get());
}

static void map_errors()
{
    peal::map<std::string, double> map;
    CHECK_THROWS(PEAL_ERR_LIMIT, map.add(std::string(PEAL_MAX_KEY + 1, 'k'), 1));
    CHECK_THROWS(PEAL_ERR_ARGUMENT, map.add_many({"a", "b"}, {1}));
    CHECK_THROWS(PEAL_ERR_ARGUMENT, map.combine("a", 1));
    CHECK_THROWS(PEAL_ERR_LIMIT, peal::set<std::array<char, PEAL_MAX_KEY + 1>>());
    const std::string long_key(PEAL_MAX_KEY + 1, 'k');
    const char *too_long = "a key is longer than the limit of 8000 bytes";
    CHECK_SAYS(too_long, map.increment(long_key));
    CHECK_SAYS(too_long, map.contains_many({"a", long_key}));
    CHECK_SAYS("no combining function", map.combine_many({"a"}, {1}));
    CHECK_SAYS("value's type is longer", peal::map<int, std::array<char, PEAL_MAX_VALUE + 1>>());
    CHECK_EQUAL(map.size(), 0);
    map.put("a", 1);
    map.for_each([](std::string_view, double) {
        CHECK_SAYS("may not make a collective call", peal::barrier());
    });
    CHECK(peal::error(PEAL_ERR_PE, "call").what() == std::string("call: PE out of range"));
}

static void visitors_exception_reaches_the_caller()
{
    peal::set<int> numbers;
    for (int i = 0; i < 300; i++)
        numbers.insert(i);
    int visits = 0, caught = 0;
    try {
        numbers.for_each([&](int) {
            if (++visits == 2 && is_last_pe())
                throw 42;
        });
    } catch (int thrown) {
        caught = thrown;
    }
    CHECK(is_last_pe() ? caught == 42 && visits == 2 : caught == 0);
    numbers.insert(-1);
    CHECK_EQUAL(numbers.size(), 301);
}

// If a dropped result were freed, the vectors made next would take its memory and be overwritten.
static void results_may_die_early()
{
    peal::map<long, long> map;
    map.put(5, 6);
    peal::barrier();
    std::vector<long> keys(100, 5);
    std::vector<std::vector<long>> later;
    for (int i = 0; i < 20; i++) {
        (void)map.find_many(keys, 0);
        later.push_back(keys);
    }
    peal::pending<std::optional<long>> kept;
    CHECK_THROWS(PEAL_ERR_STATE, kept.get());
    kept = map.find(4);
    kept = map.find(5);
    CHECK(!kept.ready());
    CHECK_THROWS(PEAL_ERR_STATE, kept.get());
    CHECK_OK(peal_barrier()); // a call of the C interface completes it too
    CHECK(kept.ready() && std::move(kept).get() == 6);
    for (auto &each : later)
        CHECK(each == keys);
    peal::barrier();
    CHECK(!peal::detail::dropped_results);
}
