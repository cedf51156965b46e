"""Uses each part of OpenSHMEM through shmem4py, and checks every result."""

import numpy as np
from shmem4py import shmem

me, n_pes = shmem.my_pe(), shmem.n_pes()
after, before = (me + 1) % n_pes, (me - 1) % n_pes
same = np.testing.assert_array_equal


def identity():
    same(shmem.info_get_name(), "Peal")
    same(shmem.info_get_version(), (1, 6))


def transfers():
    count = 100_000
    inbox, signal = shmem.zeros(count, "d"), shmem.new_signal()
    shmem.put_signal(inbox, np.arange(count) / (me + 1), after, signal, 7, shmem.SIGNAL_SET)
    same(shmem.signal_wait_until(signal, shmem.CMP_NE, 0), 7)
    same(inbox, np.arange(count) / (before + 1))
    shmem.barrier_all()
    evens = np.zeros(count // 2)
    shmem.iget(evens, inbox, after, tst=1, sst=2)
    same(evens, np.arange(0, count, 2) / (me + 1))


def histogram():
    def keys(pe):
        return np.random.default_rng(pe).integers(0, 16 * n_pes, 1000)

    counts = shmem.zeros(16, "l")
    for key in keys(me):
        place, owner = divmod(int(key), n_pes)
        shmem.atomic_inc(counts[place : place + 1], owner)
    shmem.barrier_all()
    everyones = np.concatenate([keys(pe) for pe in range(n_pes)])
    same(counts, np.bincount(everyones, minlength=16 * n_pes)[me::n_pes])


def collectives():
    own, gathered = shmem.full(n_pes, me, "l"), shmem.zeros(n_pes, "l")
    shmem.alltoall(gathered, own)
    same(gathered, range(n_pes))
    shmem.broadcast(gathered, own, n_pes - 1)
    same(gathered, n_pes - 1)
    shmem.sum_reduce(own, own)
    same(own, sum(range(n_pes)))


def teams():
    own, gathered = shmem.full(1, me, "i"), shmem.zeros(n_pes, "i")
    with shmem.TEAM_WORLD.split_strided(n_pes - 1, -1, n_pes) as backwards:
        shmem.fcollect(gathered, own, team=backwards)
        same(gathered, range(n_pes)[::-1])
        with backwards.create_ctx() as ctx:
            same(shmem.atomic_fetch(own, 0, ctx=ctx), n_pes - 1)


def locks_and_waits():
    count, flags, lock = shmem.zeros(1, "l"), shmem.zeros(n_pes, "l"), shmem.Lock()
    seen = np.zeros(1, "l")
    for _ in range(20):
        with lock:
            shmem.get(seen, count, 0)
            shmem.put(count, seen + 1, 0)
    for pe in range(n_pes):
        shmem.atomic_set(flags[me : me + 1], 1, pe)
    shmem.wait_until_all(flags, shmem.CMP_EQ, 1)
    same(shmem.atomic_fetch(count, 0), 20 * n_pes)


for check in identity, transfers, histogram, collectives, teams, locks_and_waits:
    check()
    shmem.barrier_all()
print(f"PE {me} passed")
