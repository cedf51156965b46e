// Typed arrays, and handlers that run on their elements.
#ifndef PEAL_CXX_ARRAY_HPP
#define PEAL_CXX_ARRAY_HPP

#include <peal/cxx/collectives.hpp>
#include <peal/cxx/job.hpp>

namespace peal
{

// An operation of the program's own on elements of type T, for array::invoke.
template <class T, class Payload> class handler
{
    static_assert(detail::require_plain<Payload>());

public:
    using payload_type = Payload;

    // The function is void(T &element, const Payload &payload), and may take the element's global
    // index before those. It runs at the element's owner, and may issue operations. Collective.
    template <class Function, class = std::enable_if_t<!std::is_same_v<Function, handler>>>
    explicit handler(Function function)
        : owner_(new detail::resource_with<Function>("peal::handler", peal_handler_unregister,
                                                     std::move(function)))
    {
        detail::collective("peal_handler_register", peal_handler_register, &run<Function>,
                           sizeof(Payload), owner_.get(), &owner_.get()->handle);
    }

    peal_handler handle() const noexcept { return owner_.handle(); }

private:
    // It catches nothing: the library ends the job if an exception reaches it.
    template <class Function> static void run(const peal_call *call)
    {
        Function &function = detail::resource_with<Function>::function_of(call->user);
        use_context scope(call->context);
        T &element = *static_cast<T *>(call->element);
        const Payload payload = detail::load<Payload>(call->payload);
        if constexpr (std::is_invocable_v<Function &, T &, const Payload &>) {
            function(element, payload);
        } else {
            std::uint64_t index = 0;
            check(peal_global_index(call->target, &index), "peal_global_index");
            function(index, element, payload);
        }
    }

    detail::owner owner_;
};

// An array in the symmetric heap, spread over the job. T is trivially copyable. Indices are global.
// Any T takes put, put_block and invoke; the other operations need numbers.
template <class T> class array
{
    static_assert(detail::require_plain<T>());
    static_assert(alignof(T) <= 64, "peal: the heap is aligned to only 64 bytes");

public:
    // Makes `size` elements in all, each T{}. The PEs' parts differ in length by at most one.
    // Collective, with the same arguments on every PE.
    explicit array(std::uint64_t size, peal_distribution distribution = PEAL_BLOCK) : size_(size)
    {
        auto largest = allreduce(std::vector<std::uint64_t>{size, ~size}, PEAL_MAX);
        if (largest[0] != ~largest[1])
            detail::raise(PEAL_ERR_ARGUMENT, "peal::array", "the size differs between PEs");
        auto pes = static_cast<std::uint64_t>(n_pes()), pe = static_cast<std::uint64_t>(my_pe());
        std::uint64_t longest = size / pes + (size % pes != 0);
        if (longest > PTRDIFF_MAX / sizeof(T))
            detail::raise(PEAL_ERR_OVERFLOW, "peal::array");
        count_ = size / pes + (pe < size % pes);

        detail::resource &owned = *owner_.get();
        check(peal_alloc(longest * sizeof(T), &owned.symmetric_memory), "peal_alloc");
        if constexpr (!std::is_trivially_default_constructible_v<T>) // or else zeros are T{}
            for (T &element : local())
                new (&element) T{};
        peal_array_options options{};
        options.size = sizeof options;
        options.type = detail::type_of<T>();
        options.distribution = distribution;
        options.item_size = sizeof(T);
        peal_status status =
            peal_array_register(owned.symmetric_memory, count_, &options, &owned.handle);
        if (status != PEAL_OK) {
            peal_free(owned.symmetric_memory);
            detail::raise(status, "peal_array_register");
        }
    }

    std::uint64_t size() const noexcept { return owner_.get() ? size_ : 0; }

    // This PE's elements. Other PEs' operations change them only while this PE is in a call.
    span<T> local() noexcept { return part(); }
    span<const T> local() const noexcept { return part(); }

    // The global index of local()[i].
    std::uint64_t global_index(std::size_t i) const
    {
        std::uint64_t index = 0;
        check(peal_global_index(peal_at(handle(), my_pe(), i), &index), "peal_global_index");
        return index;
    }

    // The PE that holds an element.
    int owner(std::uint64_t index) const
    {
        peal_place place{};
        check(peal_locate(handle(), index, &place), "peal_locate");
        return place.pe;
    }

    // Makes a barrier, then calls function(index, element) for each element on this PE. Collective.
    template <class Function> void for_each(Function &&function)
    {
        barrier();
        for (std::size_t i = 0; i < local().size(); i++)
            function(global_index(i), local()[i]);
    }

    void put(std::uint64_t index, detail::operand<T> value)
    {
        if constexpr (detail::type_of<T>() == PEAL_BYTES)
            put_block(index, span<const T>(&value, 1));
        else
            update(index, PEAL_PUT, value);
    }

    void put_block(std::uint64_t first, many<T> values)
    {
        check(peal_put_block(context(), at(first), values.data(), values.size()), "peal_put_block");
    }

    void add(std::uint64_t index, detail::operand<T> operand) { update(index, PEAL_ADD, operand); }

    // Issues any operation that has one operand.
    void update(std::uint64_t index, peal_op op, detail::operand<T> operand)
    {
        static_assert(detail::number_type<T>() != PEAL_BYTES);
        require_one_operand(op, "peal_update");
        const T value = operand;
        check(peal_update(context(), at(index), op, &value), "peal_update");
    }

    // Applies `op` with operands[i] to element indices[i]. Both are contiguous ranges of numbers.
    template <class Indices, class Operands>
    void scatter(peal_op op, const Indices &indices, const Operands &operands)
    {
        detail::require_same_length(std::size(indices), std::size(operands), "peal_scatter");
        issue("peal_scatter", with_operands(bulk_of(op, indices), operands, PEAL_PER_INDEX));
    }

    // The same with one operand for all.
    template <class Indices>
    void scatter_value(peal_op op, const Indices &indices, detail::operand<T> operand)
    {
        const T value = operand;
        issue("peal_scatter_value",
              with_operands(bulk_of(op, indices), span<const T>(&value, 1), PEAL_PER_CALL));
    }

    // The same with one operand for each row of a CSR matrix, and one more row start than rows.
    template <class Indices, class Starts, class Operands>
    void scatter_rows(peal_op op, const Indices &indices, const Starts &row_starts,
                      const Operands &operands)
    {
        const char *call = "peal_scatter_rows";
        peal_bulk bulk = with_operands(bulk_of(op, indices), operands, PEAL_PER_ROW);
        bulk.count = std::size(operands);
        bulk.row_starts = std::data(row_starts);
        bulk.row_start_type = detail::index_type<detail::element_of<const Starts>>();
        detail::require_same_length(std::size(row_starts), bulk.count + 1, call);
        if (static_cast<std::size_t>(std::data(row_starts)[bulk.count]) > std::size(indices))
            detail::raise(PEAL_ERR_RANGE, call, "the last row ends past the indices");
        issue(call, bulk);
    }

    pending<T> get(std::uint64_t index) const
    {
        auto state = std::make_unique<detail::result<T>>();
        fetch(span<std::uint64_t>(&index, 1), &state->value);
        return pending<T>(std::move(state));
    }

    template <class Indices> pending<std::vector<T>> gather(const Indices &indices) const
    {
        auto state = std::make_unique<detail::result<std::vector<T>>>();
        state->value.resize(std::size(indices));
        fetch(indices, state->value.data());
        return pending<std::vector<T>>(std::move(state));
    }

    // Has the element's owner run the handler on it.
    template <class Payload>
    void invoke(std::uint64_t index, const handler<T, Payload> &operation,
                const typename handler<T, Payload>::payload_type &payload)
    {
        check(peal_invoke(context(), at(index), operation.handle(), &payload, sizeof payload,
                          nullptr),
              "peal_invoke");
    }

    peal_array handle() const noexcept { return owner_.handle(); }

private:
    span<T> part() const noexcept
    {
        detail::resource *owned = owner_.get();
        return owned ? span<T>(static_cast<T *>(owned->symmetric_memory), count_) : span<T>();
    }

    peal_place at(std::uint64_t index) const { return peal_at(handle(), PEAL_GLOBAL, index); }

    template <class Indices> static peal_bulk bulk_of(peal_op op, const Indices &indices)
    {
        static_assert(detail::number_type<T>() != PEAL_BYTES);
        peal_bulk bulk{};
        bulk.size = sizeof bulk;
        bulk.count = std::size(indices);
        bulk.indices = std::data(indices);
        bulk.index_type = detail::index_type<detail::element_of<const Indices>>();
        bulk.op = op;
        return bulk;
    }

    template <class Operands>
    static peal_bulk with_operands(peal_bulk bulk, const Operands &operands,
                                   peal_operand_layout layout)
    {
        static_assert(detail::require_no_fraction<detail::element_of<const Operands>, T>());
        bulk.operands = std::data(operands);
        bulk.operand_type = detail::number_type<detail::element_of<const Operands>>();
        bulk.operand_layout = layout;
        return bulk;
    }

    static void require_one_operand(peal_op op, const char *call)
    {
        if (op == PEAL_COMPARE_SWAP)
            detail::raise(PEAL_ERR_ARGUMENT, call, "PEAL_COMPARE_SWAP needs two operands");
    }

    void issue(const char *call, const peal_bulk &bulk) const
    {
        require_one_operand(bulk.op, call);
        check(peal_bulk_issue(context(), handle(), &bulk), call);
    }

    template <class Indices> void fetch(const Indices &indices, T *results) const
    {
        peal_bulk bulk = bulk_of(PEAL_GET, indices);
        bulk.results = results;
        if (bulk.count) // an empty vector's data is null, which would mean no results
            issue("peal_gather", bulk);
    }

    detail::owner owner_{new detail::resource("peal::array", peal_array_unregister)};
    std::uint64_t size_;
    std::size_t count_ = 0;
};

} // namespace peal

#endif
