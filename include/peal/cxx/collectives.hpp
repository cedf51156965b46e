// Reductions, broadcast, gather, exchange and sort on values and vectors. Every call is collective,
// and completes operations as peal::barrier does. A bad argument on one PE throws on all.
#ifndef PEAL_CXX_COLLECTIVES_HPP
#define PEAL_CXX_COLLECTIVES_HPP

#include <peal/cxx/owner.hpp>
#include <peal/cxx/types.hpp>

namespace peal
{
namespace detail
{

template <class T>
T reduced(const char *call, decltype(peal_allreduce) *function, T values, peal_op op)
{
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

    // A null result is how a PE whose arguments do not fit together makes the call fail on all.
    peal_result *if_valid(bool is_valid) { return is_valid ? this : nullptr; }
};

template <class T> void assign(std::vector<T> &target, const void *items, std::size_t count)
{
    target.assign(static_cast<const T *>(items), static_cast<const T *>(items) + count);
}

} // namespace detail

// The reduction of a number over all PEs. For a std::vector or std::array, that of each element.
template <class T> [[nodiscard]] T allreduce(T values, peal_op op = PEAL_ADD)
{
    return detail::reduced("peal_allreduce", peal_allreduce, std::move(values), op);
}

// The same over PEs 0 to this one, or to the one before it.
template <class T> [[nodiscard]] T scan(T values, peal_op op = PEAL_ADD)
{
    return detail::reduced("peal_scan", peal_scan, std::move(values), op);
}

template <class T> [[nodiscard]] T exclusive_scan(T values, peal_op op = PEAL_ADD)
{
    return detail::reduced("peal_exclusive_scan", peal_exclusive_scan, std::move(values), op);
}

// Whether the condition holds on some PE.
[[nodiscard]] inline bool any(bool condition)
{
    return allreduce<int>(condition, PEAL_OR) != 0;
}

// Copies the root's value to every other PE. A std::vector or std::string takes the root's length.
template <class T> void broadcast(T &value, int root = 0)
{
    if constexpr (detail::is_plain<T>) {
        static_assert(detail::require_plain<T>());
        detail::collective("peal_broadcast", peal_broadcast, &value, sizeof value, root);
    } else {
        static_assert(detail::require_plain<detail::element_of<T>>());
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
    detail::owned_result result;
    detail::collective("peal_allgather", peal_allgather, std::data(items), std::size(items),
                       sizeof(T), &result);
    return received<T>(std::move(result));
}

template <class Range, class T = detail::element_of<const Range>>
received<T> gather_to(int root, const Range &items)
{
    detail::owned_result result;
    detail::collective("peal_gather_to", peal_gather_to, root, std::data(items), std::size(items),
                       sizeof(T), &result);
    return received<T>(std::move(result));
}

// Sends the first counts[0] items to PE 0, the next counts[1] to PE 1, and so on. There is a count
// for each PE, and they add up to the number of items.
template <class Range, class T = detail::element_of<const Range>>
received<T> exchange(const Range &items, many<std::size_t> counts)
{
    bool is_valid = counts.size() == static_cast<std::size_t>(peal_n_pes());
    std::size_t left = std::size(items);
    for (std::size_t count : counts) {
        is_valid = is_valid && count <= left;
        left -= count;
    }
    is_valid = is_valid && left == 0;
    detail::owned_result result;
    detail::collective("peal_exchange", peal_exchange, std::data(items),
                       is_valid ? counts.data() : nullptr, sizeof(T), result.if_valid(is_valid));
    return received<T>(std::move(result));
}

// Sends items[i] to pes[i].
template <class Range, class T = detail::element_of<const Range>>
received<T> exchange_by_pe(const Range &items, many<int> pes)
{
    bool is_valid = pes.size() == std::size(items);
    detail::owned_result result;
    detail::collective("peal_exchange_by_pe", peal_exchange_by_pe, std::data(items), pes.data(),
                       is_valid ? pes.size() : 0, sizeof(T), result.if_valid(is_valid));
    return received<T>(std::move(result));
}

// Sorts the numbers of all PEs as peal_sort does, and leaves this PE's share in the vector.
template <class Key> void sort(std::vector<Key> &keys)
{
    detail::owned_result result;
    detail::collective("peal_sort", peal_sort, keys.data(), nullptr, keys.size(),
                       detail::number_type<Key>(), std::size_t{0}, &result);
    detail::assign(keys, result.items, result.count);
}

// The same, with a value that goes with each key.
template <class Key, class Value> void sort(std::vector<Key> &keys, std::vector<Value> &values)
{
    static_assert(detail::require_plain<Value>());
    static_assert(alignof(Value) <= 64, "peal: results are aligned to only 64 bytes");
    bool is_valid = keys.size() == values.size();
    detail::owned_result result;
    detail::collective("peal_sort", peal_sort, keys.data(), values.data(),
                       is_valid ? keys.size() : 0, detail::number_type<Key>(), sizeof(Value),
                       result.if_valid(is_valid));
    values.reserve(result.count); // so that running out of memory cannot part keys from values
    detail::assign(keys, result.items, result.count);
    detail::assign(values, result.values, result.count);
}

} // namespace peal

#endif
