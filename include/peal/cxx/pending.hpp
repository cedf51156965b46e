// The results of look-ups, which the library writes some time after the call.
#ifndef PEAL_CXX_PENDING_HPP
#define PEAL_CXX_PENDING_HPP

#include <peal/cxx/context.hpp>
#include <peal/cxx/error.hpp>

#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>

namespace peal
{
namespace detail
{

struct result_base {
    virtual ~result_base() = default;
    bool is_ready() const noexcept { return peal_context_phase(issuer) != phase; }

    int issuer = context();
    std::uint64_t phase = 0; // the issuer's, just after the issue
    result_base *next = nullptr;
};

template <class T> struct result : result_base {
    // Makes `value` from what the library wrote, unless it wrote `value` itself.
    virtual void convert() {}

    T value{};
    bool is_converted = false;
};

// Results that the program has dropped, and the library may still write: a Treiber stack. It has no
// destructor, since operations can complete after those have run.
inline std::atomic<result_base *> dropped_results{nullptr};

struct drop_result {
    void operator()(result_base *dropped) const noexcept
    {
        if (dropped->is_ready()) {
            delete dropped;
            return;
        }
        // Release pairs with the acquire in free_dropped_results, which reads the result.
        dropped->next = dropped_results.load(std::memory_order_relaxed);
        while (!dropped_results.compare_exchange_weak(
            dropped->next, dropped, std::memory_order_release, std::memory_order_relaxed)) {
        }
    }
};

inline void free_dropped_results() noexcept
{
    result_base *next = dropped_results.exchange(nullptr, std::memory_order_acquire);
    while (next)
        drop_result()(std::exchange(next, next->next));
}

} // namespace detail

// The result of a look-up, which is there once the operations are complete, as after a barrier. It
// may be moved or destroyed at any time.
template <class T> class [[nodiscard]] pending
{
public:
    pending() = default;

    // For the containers, which give it a result whose look-up they have just issued. Until the
    // issue this thread may not hold its context, so another's collective call could end the phase.
    explicit pending(std::unique_ptr<detail::result<T>> result) : result_(result.release())
    {
        result_->phase = peal_context_phase(result_->issuer);
    }

    bool ready() const noexcept { return result_ && result_->is_ready(); }

    // It never waits: unless the result is ready, it throws with PEAL_ERR_STATE.
    T &get() &
    {
        if (!ready())
            detail::raise(PEAL_ERR_STATE, "peal::pending::get",
                          result_ ? "the look-up is not complete; call peal::barrier first"
                                  : "there is no look-up");
        if (!result_->is_converted)
            result_->convert();
        result_->is_converted = true;
        return result_->value;
    }

    T get() && { return std::move(get()); }

private:
    std::unique_ptr<detail::result<T>, detail::drop_result> result_;
};

} // namespace peal

#endif
