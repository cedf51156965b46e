// The context on which a thread issues operations.
#ifndef PEAL_CXX_CONTEXT_HPP
#define PEAL_CXX_CONTEXT_HPP

#include <utility>

namespace peal
{
namespace detail
{

inline thread_local int current_context = 0;

} // namespace detail

// The calling thread's context: 0 unless a use_context is alive. In a handler it is the context
// that runs the handler.
inline int context() noexcept
{
    return detail::current_context;
}

// While it lives, this thread issues its operations on the given context.
class use_context
{
public:
    explicit use_context(int number) noexcept
        : before_(std::exchange(detail::current_context, number))
    {
    }
    ~use_context() { detail::current_context = before_; }
    use_context(const use_context &) = delete;
    use_context &operator=(const use_context &) = delete;

private:
    int before_;
};

} // namespace peal

#endif
