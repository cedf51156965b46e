/* C++ programs pass std::complex where the specification says _Complex. */
extern "C" {
#include <shmem.h>
}

#include <complex>

#include "harness/check.h"

#define YIELDS(call, re, im) (call, CHECK(dest == decltype(dest)(re, im)))

/* On two PEs, which give 1 + 2i and 2 + 2i. */
template <class Real> static void overloads()
{
    static std::complex<Real> source, dest;
    const Real me = static_cast<Real>(shmem_my_pe());
    source = {me + 1, 2};
    YIELDS(shmem_sum_reduce(SHMEM_TEAM_WORLD, &dest, &source, 1), 3, 4);
    YIELDS(shmem_prod_reduce(SHMEM_TEAM_WORLD, &dest, &source, 1), -2, 6);
    YIELDS(shmem_sum_inscan(SHMEM_TEAM_WORLD, &dest, &source, 1), 1 + 2 * me, 2 + 2 * me);
    YIELDS(shmem_sum_exscan(SHMEM_TEAM_WORLD, &dest, &source, 1), me, 2 * me);
}

static void typed_names()
{
    static std::complex<double> source, dest, work[SHMEM_REDUCE_MIN_WRKDATA_SIZE];
    static long sync[SHMEM_REDUCE_SYNC_SIZE];
    source = {shmem_my_pe() + 1.0, 2};
    YIELDS(shmem_complexd_sum_reduce(SHMEM_TEAM_WORLD, &dest, &source, 1), 3, 4);
    YIELDS(shmem_complexd_prod_to_all(&dest, &source, 1, 0, 0, 2, work, sync), -2, 6);
}

int main()
{
    shmem_init();
    overloads<float>();
    overloads<double>();
    typed_names();
    shmem_finalize();
}
