// Joining and leaving the job, and barriers.
#ifndef PEAL_CXX_JOB_HPP
#define PEAL_CXX_JOB_HPP

#include <peal/cxx/context.hpp>
#include <peal/cxx/owner.hpp>
#include <peal/cxx/pending.hpp>

namespace peal
{

// Keeps the job running while it lives, as peal_init and peal_finalize do. Declare it before any
// container. Collective.
class job
{
public:
    job()
    {
        detail::collective("peal_init", peal_init);
        owner_.get()->handle = 1;
    }

private:
    static peal_status finalize(std::uint32_t)
    {
        peal_status status = peal_finalize();
        detail::free_dropped_results();
        return status;
    }

    detail::owner owner_{new detail::resource("peal::job", finalize)};
};

// This PE's number, and the number of PEs. They throw with PEAL_ERR_STATE outside a job.
inline int my_pe()
{
    int pe = peal_my_pe();
    if (pe < 0)
        detail::raise(PEAL_ERR_STATE, "peal_my_pe");
    return pe;
}

inline int n_pes()
{
    int count = peal_n_pes();
    if (count < 0)
        detail::raise(PEAL_ERR_STATE, "peal_n_pes");
    return count;
}

// As peal_barrier: waits for every PE, and completes operations unless another thread holds a
// context. Collective.
inline void barrier()
{
    detail::collective("peal_barrier", peal_barrier);
    detail::free_dropped_results();
}

// As peal_contexts_set. Collective.
inline void set_contexts(int count)
{
    detail::collective("peal_contexts_set", peal_contexts_set, count);
}

// As peal_context_barrier on this thread's context. Every context of every PE calls it.
inline void context_barrier()
{
    check(peal_context_barrier(context()), "peal_context_barrier");
    detail::free_dropped_results();
}

// As peal_context_poll on this thread's context. Returns whether there was work.
inline bool poll()
{
    return check(peal_context_poll(context()), "peal_context_poll") == PEAL_PENDING;
}

} // namespace peal

#endif
