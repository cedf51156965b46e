// Ownership of what only a collective call can release.
//
// A destructor that runs for an exception cannot know whether the other PEs have thrown too. If it
// made its collective call, the job could stall or end before the exception reached its catch. So
// it postpones the call, which the PE then makes before its next collective one.
#ifndef PEAL_CXX_OWNER_HPP
#define PEAL_CXX_OWNER_HPP

#include <peal/cxx/error.hpp>

#include <atomic>
#include <cstdint>
#include <exception>
#include <type_traits>
#include <utility>

namespace peal::detail
{

// It stays at one address, so the library may point to it while its owner moves.
struct resource {
    using release_call = peal_status (*)(std::uint32_t handle);

    resource(const char *type_name, release_call call) : name(type_name), release(call) {}
    virtual ~resource() = default;

    // Comes before each call of a function with captures, since those may be gone. Relaxed: the
    // flag guards no data.
    void require_owner() const noexcept
    {
        if (postponed.load(std::memory_order_relaxed))
            end_job(name, "an exception destroyed it before all its operations had run");
    }

    const char *name;
    release_call release;
    std::uint32_t handle = 0;
    void *symmetric_memory = nullptr; // freed after the handle
    int exceptions_at_birth = std::uncaught_exceptions();
    std::atomic<bool> postponed{false};
    resource *next = nullptr;
};

// A resource that holds a handler or a combining function.
template <class Function> struct resource_with : resource {
    resource_with(const char *type_name, release_call call, Function given)
        : resource(type_name, call), function(std::move(given))
    {
    }

    static Function &function_of(void *user)
    {
        auto *self = static_cast<resource_with *>(static_cast<resource *>(user));
        if constexpr (!std::is_empty_v<Function> && !std::is_pointer_v<Function>)
            self->require_owner();
        return self->function;
    }

    Function function;
};

// Oldest first. Only the thread that makes collective calls uses the list.
inline resource *first_postponed = nullptr, *last_postponed = nullptr;

inline void release_now(resource *owned) noexcept
{
    // Finalizing releases every handle, and a later job does not know them.
    peal_status status = peal_my_pe() < 0 ? PEAL_ERR_HANDLE : owned->release(owned->handle);
    if (status == PEAL_OK && owned->symmetric_memory)
        status = peal_free(owned->symmetric_memory);
    if (status != PEAL_OK && status != PEAL_ERR_HANDLE)
        end_job(owned->name, status == PEAL_ERR_ARGUMENT ? "the PEs destroy different objects"
                             : status == PEAL_ERR_STATE  ? "a handler may not destroy it"
                                                         : peal_status_string(status));
    delete owned;
}

// Comes before every collective call.
inline void release_postponed() noexcept
{
    // The list is taken whole, so that a container that a handler has captured is released right
    // after that handler, as it is on a PE that threw nothing.
    resource *next = std::exchange(first_postponed, nullptr);
    while (next)
        release_now(std::exchange(next, next->next));
}

// Calls a collective function of peal.h, and throws if it fails.
template <class Function, class... Arguments>
void collective(const char *call, Function *function, Arguments... arguments)
{
    release_postponed();
    peal_status status = function(arguments...);
    if (status == PEAL_ERR_STATE && peal_my_pe() >= 0)
        raise(status, call, "a handler or a map's visitor may not make a collective call");
    check(status, call);
}

class owner
{
public:
    explicit owner(resource *owned) noexcept : owned_(owned) {}
    owner(owner &&other) noexcept : owned_(std::exchange(other.owned_, nullptr)) {}

    owner &operator=(owner &&other) noexcept
    {
        if (this != &other) {
            dispose();
            owned_ = std::exchange(other.owned_, nullptr);
        }
        return *this;
    }

    ~owner() { dispose(); }

    resource *get() const noexcept { return owned_; }

    // After a move this is 0, which every call refuses.
    std::uint32_t handle() const noexcept { return owned_ ? owned_->handle : 0; }

private:
    // Releasing runs handlers, which may use the container, so owned_ stays set meanwhile.
    void dispose() noexcept
    {
        if (!handle()) {
            delete owned_;
        } else if (std::uncaught_exceptions() > owned_->exceptions_at_birth) {
            owned_->postponed.store(true, std::memory_order_relaxed);
            (first_postponed ? last_postponed->next : first_postponed) = owned_;
            last_postponed = owned_;
        } else {
            release_postponed();
            release_now(owned_);
        }
    }

    resource *owned_;
};

} // namespace peal::detail

#endif
