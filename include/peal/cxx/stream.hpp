// Typed streams.
#ifndef PEAL_CXX_STREAM_HPP
#define PEAL_CXX_STREAM_HPP

#include <peal/cxx/context.hpp>
#include <peal/cxx/owner.hpp>
#include <peal/cxx/types.hpp>

namespace peal
{

// Which context handles a stream's items.
enum class handling {
    serial,    // context 0, so the handler needs no lock
    concurrent // the one with the sender's number, so several threads may be in the handler
};

// A run of a stream's strings, valid until the handler returns.
class strings
{
public:
    class iterator
    {
    public:
        iterator(const char *bytes, const std::uint32_t *offset) : bytes_(bytes), offset_(offset) {}
        std::string_view operator*() const
        {
            return {bytes_ + offset_[0], offset_[1] - offset_[0]};
        }
        bool operator!=(iterator other) const { return offset_ != other.offset_; }

        iterator &operator++()
        {
            ++offset_;
            return *this;
        }

    private:
        const char *bytes_;
        const std::uint32_t *offset_;
    };

    explicit strings(const peal_items &run) : run_(run) {}
    std::size_t size() const { return run_.count; }
    iterator begin() const { return at(0); }
    iterator end() const { return at(size()); }
    std::string_view operator[](std::size_t i) const { return *at(i); }

private:
    iterator at(std::size_t i) const
    {
        return {static_cast<const char *>(run_.items), run_.offsets + i};
    }

    const peal_items &run_;
};

// Carries items to PEs, where a handler gets them. T is trivially copyable, or std::string.
template <class T> class stream
{
    using item = detail::item<T>;
    static constexpr bool has_strings = std::is_same_v<T, std::string>;

public:
    // The handler takes one item, as a const T & or a std::string_view. Or it takes a run of them,
    // as a peal::span<const T> or a peal::strings. It may issue operations. Collective.
    template <class Handler, class = std::enable_if_t<!std::is_same_v<Handler, stream>>>
    explicit stream(Handler handler, handling how = handling::serial)
        : owner_(new detail::resource_with<Handler>("peal::stream", peal_stream_destroy,
                                                    std::move(handler)))
    {
        if (!has_strings && sizeof(T) > PEAL_MAX_PAYLOAD)
            detail::raise_too_long("peal_stream_create", "the item's type", PEAL_MAX_PAYLOAD);
        peal_stream_options options{};
        options.size = sizeof options;
        options.item_size = item::fixed_size;
        options.handler = run_handler<Handler>;
        options.user = owner_.get();
        options.concurrent = how == handling::concurrent;
        detail::collective("peal_stream_create", peal_stream_create, &options,
                           &owner_.get()->handle);
    }

    void send(int pe, typename item::view value)
    {
        detail::check_length(
            peal_stream_send(context(), handle(), pe, item::data(value), item::size(value)),
            "peal_stream_send", "an item", PEAL_MAX_PAYLOAD);
    }

    // Sends items[i] to pes[i].
    void send_many(many<int> pes, const many<T> &items)
    {
        const char *call = "peal_stream_send_many";
        detail::require_same_length(pes.size(), items.size(), call);
        detail::check_length(peal_stream_send_many(context(), handle(), pes.data(), items.data(),
                                                   items.offsets(), items.size()),
                             call, "an item", PEAL_MAX_PAYLOAD);
    }

    peal_stream handle() const noexcept { return owner_.handle(); }

private:
    // It catches nothing: the library ends the job if an exception reaches it.
    template <class Handler> static void run_handler(const peal_items *run)
    {
        Handler &handler = detail::resource_with<Handler>::function_of(run->user);
        use_context scope(run->context);
        if constexpr (has_strings)
            deliver_strings(handler, strings(*run));
        else
            deliver_items(handler, *run);
    }

    template <class Handler> static void deliver_strings(Handler &handler, strings run)
    {
        if constexpr (std::is_invocable_v<Handler &, std::string_view>) {
            for (std::string_view text : run)
                handler(text);
        } else if constexpr (std::is_invocable_v<Handler &, std::string>) {
            for (std::string_view text : run)
                handler(std::string(text));
        } else {
            static_assert(std::is_invocable_v<Handler &, strings>,
                          "peal: the handler must take a std::string_view or a peal::strings");
            handler(run);
        }
    }

    template <class Handler> static void deliver_items(Handler &handler, const peal_items &run)
    {
        if constexpr (std::is_invocable_v<Handler &, const T &>) {
            const char *bytes = static_cast<const char *>(run.items);
            for (const char *end = bytes + run.count * sizeof(T); bytes < end; bytes += sizeof(T)) {
                const T value = detail::load<T>(bytes);
                handler(value);
            }
        } else {
            static_assert(std::is_invocable_v<Handler &, span<const T>>,
                          "peal: the handler must take a const T & or a peal::span<const T>");
            static_assert(alignof(T) <= 8, "peal: a run is aligned to only 8 bytes");
            handler(span<const T>(static_cast<const T *>(run.items), run.count));
        }
    }

    detail::owner owner_;
};

} // namespace peal

#endif
