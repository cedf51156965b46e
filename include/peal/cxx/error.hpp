// Statuses as exceptions.
#ifndef PEAL_CXX_ERROR_HPP
#define PEAL_CXX_ERROR_HPP

#include <peal.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>

namespace peal
{

// What a failed call throws. what() names the call and the cause.
class error : public std::runtime_error
{
public:
    error(peal_status status, const char *call, const char *cause = nullptr)
        : std::runtime_error(std::string(call) + ": " +
                             (cause ? cause : peal_status_string(status))),
          status_(status)
    {
    }

    peal_status status() const noexcept { return status_; }

private:
    peal_status status_;
};

namespace detail
{

[[noreturn, gnu::cold, gnu::noinline]] inline void raise(peal_status status, const char *call,
                                                         const char *cause = nullptr)
{
    if (!cause && status == PEAL_ERR_STATE && peal_my_pe() < 0 &&
        std::strcmp(call, "peal_init") != 0)
        cause = "there is no job; declare a peal::job first";
    throw error(status, call, cause);
}

[[noreturn, gnu::cold, gnu::noinline]] inline void
raise_too_long(const char *call, const char *what, std::size_t limit)
{
    std::string cause = what + (" is longer than the limit of " + std::to_string(limit)) + " bytes";
    throw error(PEAL_ERR_LIMIT, call, cause.c_str());
}

// For a call whose only limit is on the length of `what`.
inline void check_length(peal_status status, const char *call, const char *what, std::size_t limit)
{
    if (status == PEAL_ERR_LIMIT)
        raise_too_long(call, what, limit);
    if (status < 0)
        raise(status, call);
}

// For a fault that cannot be thrown. It runs no static destructor, since those may be collective.
// The launcher ends the other PEs.
[[noreturn, gnu::cold]] inline void end_job(const char *call, const char *cause) noexcept
{
    std::fflush(stdout);
    std::fprintf(stderr, "peal: PE %d: %s: %s\n", peal_my_pe(), call, cause);
    std::_Exit(EXIT_FAILURE);
}

inline void require_same_length(std::size_t a, std::size_t b, const char *call)
{
    if (a != b)
        raise(PEAL_ERR_ARGUMENT, call, "the ranges' lengths do not match");
}

} // namespace detail

// Throws if `status` is an error, and otherwise returns it. It serves for calls of peal.h too.
inline peal_status check(peal_status status, const char *call = "peal")
{
    if (status < 0)
        detail::raise(status, call);
    return status;
}

} // namespace peal

#endif
