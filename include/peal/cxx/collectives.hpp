// Reductions, broadcast, gather, exchange and sort on values and vectors. Every call is collective,
// and completes operations as peal::barrier does before it reads the variables that it was given.
// A bad argument on one PE throws on all.
#ifndef PEAL_CXX_COLLECTIVES_HPP
#define PEAL_CXX_COLLECTIVES_HPP

#include <peal/cxx/owner.hpp>
#include <peal/cxx/types.hpp>

namespace peal
{
namespace detail
{

// The C calls complete operations too, but too late: their handlers may change a value that has
// been copied, or grow a vector whose address and size have been taken. Unlike a barrier, an empty
// reduction leaves a map's loss for the program's own barrier to report.
inline void complete_operations(const char *call)
{
    collective(call, peal_allreduce, nullptr, std::size_t{0}, PEAL_INT32, PEAL_ADD);
}

template <class T, class Given>
T reduced(const char *call, decltype(peal_allreduce) *function, const Given &given, peal_op op)
{
    complete_operations(call);
    T values(given);
    if constexpr (std::is_arithmetic_v<T>) {
        collective(call, function, &values, std::size_t{1}, number_type<T>(), op);
    } else {
        static_assert(!is_address<T>, "peal: give a number, or a container that owns its numbers");
        collective(call, function, std::data(values), std::size(values),
                   number_type<element_of<T>>(), op);
    }
    return values;
}

class owned_result : public peal_result
{
public:
    owned_result() : peal_result{} {}
    owned_result(owned_result &&other) noexcept : owned_result() { *this = std::move(other); }

    owned_result &operator=(owned_result &&other) noexcept
    {
        std::swap<peal_result>(*this, other);
        return *this;
    }

    ~owned_result() { peal_result_free(this); }
};

// Calls function(arguments..., result). `fault` is null, or says how this PE's arguments do not fit
// together. A null result then makes the call fail on every PE.
template <class Function, class... Arguments>
owned_result result_of(const char *call, const char *fault, Function *function,
                       Arguments... arguments)
{
    owned_result result;
    peal_status status = function(arguments..., fault ? nullptr : &result);
    if (status == PEAL_ERR_ARGUMENT)
        raise(status, call,
              fault ? fault : "another PE's arguments are bad, or differ from this one's");
    check(status, call);
    return result;
}

template <class T> void assign(std::vector<T> &target, const void *items, std::size_t count)
{
    target.assign(static_cast<const T *>(items), static_cast<const T *>(items) + count);
}

} // namespace detail

// The reduction of a number over all PEs. For a std::vector or std::array, that of each element.
template <class T> [[nodiscard]] T allreduce(const T &values, peal_op op = PEAL_ADD)
{
    return detail::reduced<T>("peal_allreduce", peal_allreduce, values, op);
}

// The same over PEs 0 to this one, or to the one before it.
template <class T> [[nodiscard]] T scan(const T &values, peal_op op = PEAL_ADD)
{
    return detail::reduced<T>("peal_scan", peal_scan, values, op);
}

template <class T> [[nodiscard]] T exclusive_scan(const T &values, peal_op op = PEAL_ADD)
{
    return detail::reduced<T>("peal_exclusive_scan", peal_exclusive_scan, values, op);
}

// Whether the condition holds on some PE.
template <class T> [[nodiscard]] bool any(const T &condition)
{
    detail::complete_operations("peal::any");
    int holds = condition ? 1 : 0;
    detail::collective("peal::any", peal_allreduce, &holds, std::size_t{1}, PEAL_INT32, PEAL_OR);
    return holds != 0;
}

// Copies the root's value to every other PE. A std::vector or std::string takes the root's length.
template <class T> void broadcast(T &value, int root = 0)
{
    if constexpr (detail::is_plain<T>) {
        static_assert(detail::require_plain<T>());
        detail::collective("peal_broadcast", peal_broadcast, &value, sizeof value, root);
    } else {
        static_assert(detail::require_plain<detail::element_of<T>>());
        detail::complete_operations("peal_broadcast");
        std::size_t count = value.size();
        broadcast(count, root);
        value.resize(count);
        detail::collective("peal_broadcast", peal_broadcast, value.data(), count * sizeof value[0],
                           root);
    }
}

// The items that a gather or an exchange gave this PE, in the order of their senders. It owns them.
template <class T> class [[nodiscard]] received
{
    static_assert(detail::require_plain<T>());
    static_assert(alignof(T) <= 64, "peal: results are aligned to only 64 bytes");

public:
    received() = default;

    explicit received(detail::owned_result result)
        : result_(std::move(result)), starts_(static_cast<std::size_t>(peal_n_pes()) + 1)
    {
        for (std::size_t pe = 0; result_.counts && pe + 1 < starts_.size(); pe++)
            starts_[pe + 1] = starts_[pe] + result_.counts[pe];
    }

    T *data() const { return static_cast<T *>(result_.items); }
    std::size_t size() const { return result_.count; }
    bool empty() const { return size() == 0; }
    T *begin() const { return data(); }
    T *end() const { return data() + size(); }
    T &operator[](std::size_t i) const { return data()[i]; }
    operator std::vector<T>() const { return std::vector<T>(begin(), end()); }

    // Those that came from one PE. Throws with PEAL_ERR_PE if there is no such PE.
    span<T> from(int pe) const
    {
        auto at = static_cast<std::size_t>(pe);
        if (pe < 0 || at + 1 >= starts_.size())
            detail::raise(PEAL_ERR_PE, "peal::received::from");
        return {data() + starts_[at], starts_[at + 1] - starts_[at]};
    }

private:
    detail::owned_result result_;
    std::vector<std::size_t> starts_;
};

// Give every PE, or the root alone, the items of all PEs' ranges. Their lengths may differ.
template <class Range, class T = detail::element_of<const Range>>
received<T> allgather(const Range &items)
{
    const char *call = "peal_allgather";
    detail::complete_operations(call);
    return received<T>(detail::result_of(call, nullptr, peal_allgather, std::data(items),
                                         std::size(items), sizeof(T)));
}

template <class Range, class T = detail::element_of<const Range>>
received<T> gather_to(int root, const Range &items)
{
    const char *call = "peal_gather_to";
    detail::complete_operations(call);
    return received<T>(detail::result_of(call, nullptr, peal_gather_to, root, std::data(items),
                                         std::size(items), sizeof(T)));
}

// Sends the first counts[0] items to PE 0, the next counts[1] to PE 1, and so on. There is a
// std::size_t for each PE, and they add up to the number of items.
template <class Range, class Counts = std::initializer_list<std::size_t>,
          class T = detail::element_of<const Range>>
received<T> exchange(const Range &items, const Counts &counts)
{
    const char *call = "peal_exchange";
    detail::complete_operations(call);
    const span<const std::size_t> all(counts);
    bool fit = true;
    std::size_t left = std::size(items);
    for (std::size_t count : all) {
        fit = fit && count <= left;
        left -= count;
    }
    const char *fault = nullptr;
    if (all.size() != static_cast<std::size_t>(peal_n_pes()))
        fault = "there must be one count for each PE";
    else if (!fit || left != 0)
        fault = "the counts do not add up to the number of items";
    return received<T>(detail::result_of(call, fault, peal_exchange, std::data(items),
                                         fault ? nullptr : all.data(), sizeof(T)));
}

// Sends items[i] to pes[i], which is an int.
template <class Range, class Pes = std::initializer_list<int>,
          class T = detail::element_of<const Range>>
received<T> exchange_by_pe(const Range &items, const Pes &pes)
{
    const char *call = "peal_exchange_by_pe";
    detail::complete_operations(call);
    const span<const int> all(pes);
    const char *fault =
        all.size() == std::size(items) ? nullptr : "there must be one PE for each item";
    return received<T>(detail::result_of(call, fault, peal_exchange_by_pe, std::data(items),
                                         all.data(), fault ? 0 : all.size(), sizeof(T)));
}

// Sorts the numbers of all PEs as peal_sort does, and leaves this PE's share in the vector.
template <class Key> void sort(std::vector<Key> &keys)
{
    const char *call = "peal_sort";
    detail::complete_operations(call);
    auto result = detail::result_of(call, nullptr, peal_sort, keys.data(), nullptr, keys.size(),
                                    detail::number_type<Key>(), std::size_t{0});
    detail::assign(keys, result.items, result.count);
}

// The same, with a value that goes with each key.
template <class Key, class Value> void sort(std::vector<Key> &keys, std::vector<Value> &values)
{
    static_assert(detail::require_plain<Value>());
    static_assert(alignof(Value) <= 64, "peal: results are aligned to only 64 bytes");
    const char *call = "peal_sort";
    detail::complete_operations(call);
    const char *fault =
        keys.size() == values.size() ? nullptr : "there must be one value for each key";
    auto result =
        detail::result_of(call, fault, peal_sort, keys.data(), values.data(),
                          fault ? 0 : keys.size(), detail::number_type<Key>(), sizeof(Value));
    values.reserve(result.count); // so that running out of memory cannot part keys from values
    detail::assign(keys, result.items, result.count);
    detail::assign(values, result.values, result.count);
}

} // namespace peal

#endif
