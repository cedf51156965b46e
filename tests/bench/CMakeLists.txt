set(updates COMMAND peal-bench updates --words 1031 --accesses 4099 --blocks 1,7,1031 --rounds 1
  --passes 2 --no-progress --no-mpi)
peal_test(bench.updates ${updates} PES 1 2 3 2/2)
peal_test(bench.updates ${updates} PES 8 5/2 STAGE long)
peal_test(bench.updates.skewed ${updates} --zipf --hot-pe
  --case floor,habu-add,bulk-*,plain-fetch-add,plain-put-signal PES 2 2/2)
peal_test(bench.updates.cyclic ${updates} --distribution cyclic --zipf --case bulk-* PES 3 5/2)
peal_test(bench.updates.uneven ${updates} --distribution uneven --hot-pe --case bulk-*,native-add
  PES 3 5/2)
# A size that the step of probing divides.
peal_test(bench.updates.probing ${updates} --words 907 --case *-probe* PES 1)
peal_test(bench.updates.threads ${updates} --threads 3 --seed 5 --case habu-*,native-*,bulk-*
  PES 1 2 2/2 LABELS threads)
# Plain puts race by design, with equal values, so these are not for ThreadSanitizer.
peal_test(bench.updates.plain_threads ${updates} --threads 3 --seed 5
  --case floor,plain-*,session-* PES 1 2 2/2)

set(brief --rounds 1 --time 10 --no-progress)
peal_test(bench.latency COMMAND peal-bench latency ${brief} PES 2 3 2/2)
peal_test(bench.collectives COMMAND peal-bench collectives ${brief} --bytes 8,8200,1048576
  PES 1 2 3 8 5/2)
peal_test(bench.memory COMMAND peal-bench memory --quick --no-progress PES 1 5 5/2)
peal_test(bench.streams COMMAND peal-bench streams --quick --no-progress PES 1 3)
peal_test(bench.messages COMMAND peal-bench messages --rounds 1 --time 1 --no-progress --no-floor
  --bytes 24,70000 PES 2 2/2 5/2)

peal_test_program(bench_input input.c ${PROJECT_SOURCE_DIR}/bench/updates/input.c)
target_include_directories(bench_input PRIVATE ${PROJECT_SOURCE_DIR}/bench)
peal_test(bench.input COMMAND bench_input)

# peal-bench over a library that makes one mistake.
peal_test_program(bench_faulty faults.c LINK peal_bench_objects)
foreach(call shmem_long_atomic_add shmem_long_atomic_fetch_add shmem_long_atomic_compare_swap
    shmem_long_g shmem_long_p shmem_long_get_nbi shmem_long_put_nbi shmem_long_put_signal
    shmem_long_sum_to_all shmem_broadcast64 peal_reply peal_update_many)
  target_link_options(bench_faulty PRIVATE LINKER:--wrap=${call})
endforeach()
peal_test(bench.faults SCRIPT faults.sh $<TARGET_FILE:bench_faulty> LABELS unsanitized)

peal_test(bench.command SCRIPT command.sh)
peal_test(bench.baseline SCRIPT baseline.sh $<TARGET_EXISTS:peal-bench-mpi> LABELS unsanitized)
peal_test(bench.scripts NEEDS PEAL_PYTHON LABELS unsanitized
  COMMAND ${PEAL_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/scripts.py $<TARGET_FILE:peal-bench>)
