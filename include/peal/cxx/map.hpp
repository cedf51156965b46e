// Typed maps and sets.
#ifndef PEAL_CXX_MAP_HPP
#define PEAL_CXX_MAP_HPP

#include <peal/cxx/combine.hpp>
#include <peal/cxx/owner.hpp>
#include <peal/cxx/pending.hpp>
#include <peal/cxx/types.hpp>

#include <optional>

namespace peal
{
namespace detail
{

// Calls a function for entries. It keeps the function's exception out of the library, which can
// then finish its collective call, and skips the remaining entries.
template <class Function> struct visitor {
    static void visit(const peal_map_entry *entry, void *user)
    {
        visitor &self = *static_cast<visitor *>(user);
        try {
            if (!self.thrown)
                self.function(*entry);
        } catch (...) {
            self.thrown = std::current_exception();
        }
    }

    void finish(peal_status status, const char *call) const
    {
        if (thrown)
            std::rethrow_exception(thrown);
        check(status, call);
    }

    Function function;
    std::exception_ptr thrown = nullptr;
};
template <class Function> visitor(Function) -> visitor<Function>;

// What maps and sets have in common.
template <class Key> class keyed
{
    static_assert(std::is_same_v<Key, std::string> || !is_plain<Key> || has_unique_bytes<Key>,
                  "peal: keys are compared as bytes, so they may have no padding and no "
                  "floating-point member");

public:
    // A const Key &, or a std::string_view for strings.
    using key_view = typename item<Key>::view;

    void erase(key_view key) { update(PEAL_MAP_ERASE, key, nullptr); }
    void erase_many(const many<Key> &keys) { update_many(PEAL_MAP_ERASE, keys, nullptr); }

    pending<bool> contains(key_view key) const
    {
        struct lookup : result<bool> {
            void convert() override { value = found; }
            std::uint8_t found = 0;
        };
        auto state = std::make_unique<lookup>();
        look_up(key, nullptr, &state->found);
        return pending<bool>(std::move(state));
    }

    // Gives 1 or 0 for each key.
    pending<std::vector<std::uint8_t>> contains_many(const many<Key> &keys) const
    {
        auto state = std::make_unique<result<std::vector<std::uint8_t>>>();
        state->value.resize(keys.size());
        look_up_many(keys, nullptr, state->value.data());
        return pending<std::vector<std::uint8_t>>(std::move(state));
    }

    // The PE that holds the key, or would.
    int owner(key_view key) const
    {
        int pe = 0;
        check_key(peal_map_owner(handle(), item<Key>::data(key), item<Key>::size(key), &pe),
                  "peal_map_owner");
        return pe;
    }

    // These two complete all operations first. Collective.
    std::uint64_t size() const
    {
        std::uint64_t count = 0;
        collective("peal_map_size", peal_map_size, handle(), &count);
        return count;
    }

    void clear() { collective("peal_map_clear", peal_map_clear, handle()); }

    peal_map handle() const noexcept { return owner_.handle(); }

protected:
    keyed(resource *owned, peal_map_options options, std::uint64_t expected) : owner_(owned)
    {
        options.size = sizeof options;
        options.key_size = item<Key>::fixed_size;
        options.expected = expected;
        options.user = owned;
        if (options.key_size > PEAL_MAX_KEY && options.key_size != PEAL_VARIABLE_SIZE)
            raise_too_long("peal_map_create", "the key's type", PEAL_MAX_KEY);
        if (options.value_size > PEAL_MAX_VALUE)
            raise_too_long("peal_map_create", "the value's type", PEAL_MAX_VALUE);
        collective("peal_map_create", peal_map_create, &options, &owned->handle);
    }

    static decltype(auto) key_of(const peal_map_entry &entry)
    {
        return item<Key>::read(entry.key, entry.key_size);
    }

    void update(peal_map_op op, key_view key, const void *operand)
    {
        check_key(peal_map_update(context(), handle(), op, item<Key>::data(key),
                                  item<Key>::size(key), operand),
                  "peal_map_update", op);
    }

    void update_many(peal_map_op op, const many<Key> &keys, const void *operands)
    {
        check_key(peal_map_update_many(context(), handle(), op, keys.data(), keys.offsets(),
                                       keys.size(), operands),
                  "peal_map_update_many", op);
    }

    void look_up(key_view key, void *value, std::uint8_t *found) const
    {
        check_key(peal_map_find(context(), handle(), item<Key>::data(key), item<Key>::size(key),
                                value, found),
                  "peal_map_find");
    }

    void look_up_many(const many<Key> &keys, void *values, std::uint8_t *found) const
    {
        check_key(peal_map_find_many(context(), handle(), keys.data(), keys.offsets(), keys.size(),
                                     values, found),
                  "peal_map_find_many");
    }

    template <class Function> void for_each_entry(Function function) const
    {
        visitor each{function};
        release_postponed();
        each.finish(peal_map_for_each(handle(), each.visit, &each), "peal_map_for_each");
    }

private:
    static void check_key(peal_status status, const char *call, peal_map_op op = PEAL_MAP_PUT)
    {
        if (status == PEAL_ERR_ARGUMENT && op == PEAL_MAP_COMBINE)
            raise(status, call, "the map was made with no combining function");
        check_length(status, call, "a key", PEAL_MAX_KEY);
    }

    detail::owner owner_;
};

// Calls function(key, rest...), with a string key as a std::string if it takes no view.
template <class Key, class Function, class View, class... Rest>
void call_with_key(Function &function, const View &key, Rest &...rest)
{
    if constexpr (std::is_invocable_v<Function &, const View &, Rest &...>)
        function(key, rest...);
    else
        function(Key(key), rest...);
}

} // namespace detail

// A set that is spread over the job. A Key is an integer, a std::string, or any trivially copyable
// type without padding.
template <class Key> class set : public detail::keyed<Key>
{
    using base = detail::keyed<Key>;

public:
    // `expected` is a hint: about how many keys the whole set will have. Collective.
    explicit set(std::uint64_t expected = 0)
        : base(new detail::resource("peal::set", peal_map_destroy), {}, expected)
    {
    }

    void insert(typename base::key_view key) { this->update(PEAL_MAP_PUT, key, nullptr); }
    void insert_many(const many<Key> &keys) { this->update_many(PEAL_MAP_PUT, keys, nullptr); }

    // As map::for_each, with function(key).
    template <class Function> void for_each(Function &&function) const
    {
        this->for_each_entry([&](const peal_map_entry &entry) {
            detail::call_with_key<Key>(function, base::key_of(entry));
        });
    }
};

// A hash table that is spread over the job. Keys are as in a set, and a Value is trivially
// copyable. Each update inserts its key, with the operand as the value, if the key is absent.
template <class Key, class Value> class map : public detail::keyed<Key>
{
    static_assert(detail::require_plain<Value>());
    using base = detail::keyed<Key>;
    using keys = const many<Key> &;
    using given = detail::operand<Value>;

public:
    using typename base::key_view;

    // `expected` is a hint: about how many entries the whole map will have. Collective.
    explicit map(std::uint64_t expected = 0)
        : base(new detail::resource("peal::map", peal_map_destroy), options_with(nullptr), expected)
    {
    }

    // The same, with a function for combine. It is void(Value &value, const Value &operand), or it
    // returns the new value, as std::plus does. It may not call Peal, and with several contexts it
    // runs on several threads at once.
    template <class Combine,
              class = std::enable_if_t<std::is_invocable_v<Combine &, Value &, const Value &>>>
    explicit map(Combine function, std::uint64_t expected = 0)
        : base(new detail::resource_with<Combine>("peal::map", peal_map_destroy,
                                                  std::move(function)),
               options_with(run_combine<Combine>), expected)
    {
        static_assert(detail::require_combiner<Combine, Value>());
    }

    void put(key_view key, given value) { apply_one(PEAL_MAP_PUT, key, value); }
    void put_if_absent(key_view key, given value) { apply_one(PEAL_MAP_PUT_IF_ABSENT, key, value); }
    void combine(key_view key, given operand) { apply_one(PEAL_MAP_COMBINE, key, operand); }

    // These four need numbers as values.
    void increment(key_view key) { this->update(on_numbers(PEAL_MAP_INC), key, nullptr); }
    void add(key_view key, given operand) { apply_one(on_numbers(PEAL_MAP_ADD), key, operand); }
    void min(key_view key, given operand) { apply_one(on_numbers(PEAL_MAP_MIN), key, operand); }
    void max(key_view key, given operand) { apply_one(on_numbers(PEAL_MAP_MAX), key, operand); }

    // The same in bulk, with an operand for each key.
    void put_many(keys all, many<Value> values) { apply(PEAL_MAP_PUT, all, values); }
    void put_if_absent_many(keys all, many<Value> values)
    {
        apply(PEAL_MAP_PUT_IF_ABSENT, all, values);
    }
    void combine_many(keys all, many<Value> operands) { apply(PEAL_MAP_COMBINE, all, operands); }
    void increment_many(keys all) { this->update_many(on_numbers(PEAL_MAP_INC), all, nullptr); }
    void add_many(keys all, many<Value> operands)
    {
        apply(on_numbers(PEAL_MAP_ADD), all, operands);
    }
    void min_many(keys all, many<Value> operands)
    {
        apply(on_numbers(PEAL_MAP_MIN), all, operands);
    }
    void max_many(keys all, many<Value> operands)
    {
        apply(on_numbers(PEAL_MAP_MAX), all, operands);
    }

    pending<std::optional<Value>> find(key_view key) const
    {
        struct lookup : detail::result<std::optional<Value>> {
            void convert() override
            {
                if (found)
                    this->value.emplace(detail::load<Value>(bytes));
            }

            alignas(Value) unsigned char bytes[sizeof(Value)];
            std::uint8_t found = 0;
        };
        auto state = std::make_unique<lookup>();
        this->look_up(key, state->bytes, &state->found);
        return pending<std::optional<Value>>(std::move(state));
    }

    pending<std::vector<std::optional<Value>>> find_many(keys all) const
    {
        struct lookup : detail::result<std::vector<std::optional<Value>>> {
            void convert() override
            {
                this->value.resize(found.size());
                for (std::size_t i = 0; i < found.size(); i++)
                    if (found[i])
                        this->value[i].emplace(detail::load<Value>(&bytes[i * sizeof(Value)]));
            }

            std::vector<std::uint8_t> bytes, found;
        };
        auto state = std::make_unique<lookup>();
        state->bytes.resize(all.size() * sizeof(Value));
        state->found.resize(all.size());
        this->look_up_many(all, state->bytes.data(), state->found.data());
        return pending<std::vector<std::optional<Value>>>(std::move(state));
    }

    // The same with `absent` for each key that is not there, which saves a copy.
    pending<std::vector<Value>> find_many(keys all, given absent) const
    {
        auto state = std::make_unique<detail::result<std::vector<Value>>>();
        state->value.assign(all.size(), absent);
        this->look_up_many(all, state->value.data(), nullptr);
        return pending<std::vector<Value>>(std::move(state));
    }

    // Completes all operations, then calls function(key, value) for each entry on this PE. The
    // function may change the value, and may issue operations. If it throws, this PE skips its
    // remaining entries, and the exception reaches the caller. Collective.
    template <class Function> void for_each(Function &&function)
    {
        this->for_each_entry([&](const peal_map_entry &entry) {
            with_value(entry.value, [&](Value &value) {
                detail::call_with_key<Key>(function, base::key_of(entry), value);
            });
        });
    }

    template <class Function> void for_each(Function &&function) const
    {
        this->for_each_entry([&](const peal_map_entry &entry) {
            const Value value = detail::load<Value>(entry.value);
            detail::call_with_key<Key>(function, base::key_of(entry), value);
        });
    }

    // Gives every PE the `k` entries with the largest values, in the order of peal_map_top. It
    // needs numbers as values. Collective.
    std::vector<std::pair<Key, Value>> top(std::size_t k) const
    {
        static_assert(detail::number_type<Value>() != PEAL_BYTES);
        std::vector<std::pair<Key, Value>> best;
        detail::visitor each{[&](const peal_map_entry &entry) {
            best.emplace_back(base::key_of(entry), detail::load<Value>(entry.value));
        }};
        detail::release_postponed();
        each.finish(peal_map_top(this->handle(), k, each.visit, &each), "peal_map_top");
        return best;
    }

private:
    static peal_map_options options_with(void (*function)(void *, const void *, void *))
    {
        peal_map_options options{};
        options.value_type = detail::type_of<Value>();
        options.value_size = sizeof(Value);
        options.combine = function;
        return options;
    }

    static constexpr peal_map_op on_numbers(peal_map_op op)
    {
        static_assert(detail::number_type<Value>() != PEAL_BYTES);
        return op;
    }

    // Works on a copy, because a value in the table may lack the alignment of its type.
    template <class Function> static void with_value(void *bytes, Function function)
    {
        Value value = detail::load<Value>(bytes);
        function(value);
        std::memcpy(bytes, &value, sizeof value);
    }

    template <class Combine>
    static void run_combine(void *bytes, const void *operand_bytes, void *user)
    {
        Combine &function = detail::resource_with<Combine>::function_of(user);
        const Value operand = detail::load<Value>(operand_bytes);
        with_value(bytes, [&](Value &value) {
            if constexpr (std::is_void_v<decltype(function(value, operand))>)
                function(value, operand);
            else
                value = function(value, operand);
        });
    }

    void apply_one(peal_map_op op, key_view key, const Value &operand)
    {
        this->update(op, key, &operand);
    }

    void apply(peal_map_op op, keys all, many<Value> operands)
    {
        detail::require_same_length(all.size(), operands.size(), "peal_map_update_many");
        this->update_many(op, all, operands.data());
    }
};

} // namespace peal

#endif
