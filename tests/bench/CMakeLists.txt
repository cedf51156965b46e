set(small --words 1031 --accesses 4099 --blocks 1,7,1031 --rounds 1 --passes 2 --no-progress
  --no-mpi)
peal_job_test(NAME bench.updates PES 1 2 3 8 COMMAND peal-bench updates ${small})
peal_job_test(NAME bench.updates.skewed PES 2 COMMAND peal-bench updates ${small} --zipf --hot-pe
  --case floor,habu-add,bulk-*,plain-fetch-add,plain-put-signal)
peal_job_test(NAME bench.updates.cyclic PES 3 COMMAND peal-bench updates ${small}
  --distribution cyclic --zipf --case bulk-*)
peal_job_test(NAME bench.updates.uneven PES 3 COMMAND peal-bench updates ${small}
  --distribution uneven --hot-pe --case bulk-*,native-add)
# A size that the step of probing divides.
peal_job_test(NAME bench.updates.probing PES 1 COMMAND peal-bench updates ${small} --words 907
  --case *-probe*)
peal_job_test(NAME bench.updates.threads PES 1 2 LABELS threads
  COMMAND peal-bench updates ${small} --threads 3 --seed 5 --case habu-*,native-*,bulk-*)
# Plain puts race by design, with equal values, so these are not for ThreadSanitizer.
peal_job_test(NAME bench.updates.plain_threads PES 1 2
  COMMAND peal-bench updates ${small} --threads 3 --seed 5 --case floor,plain-*,session-*)
set(brief --rounds 1 --time 10 --no-progress)
peal_job_test(NAME bench.latency PES 2 3 COMMAND peal-bench latency ${brief})
peal_job_test(NAME bench.collectives PES 1 2 3 8
  COMMAND peal-bench collectives ${brief} --bytes 8,8200,1048576)
peal_job_test(NAME bench.memory PES 1 5 COMMAND peal-bench memory --quick --no-progress)

add_executable(bench_input input.c ${PROJECT_SOURCE_DIR}/bench/updates/input.c)
target_include_directories(bench_input PRIVATE ${PROJECT_SOURCE_DIR}/bench)
target_link_libraries(bench_input PRIVATE PkgConfig::cmocka)
add_test(NAME bench.input COMMAND bench_input)

# peal-bench over a library that makes one mistake.
add_executable(bench_faulty faults.c)
target_link_libraries(bench_faulty PRIVATE peal_bench_objects)
foreach(call shmem_long_atomic_add shmem_long_atomic_fetch_add shmem_long_atomic_compare_swap
    shmem_long_g shmem_long_p shmem_long_get_nbi shmem_long_put_nbi shmem_long_put_signal
    shmem_long_sum_to_all shmem_broadcast64 peal_reply peal_update_many)
  target_link_options(bench_faulty PRIVATE LINKER:--wrap=${call})
endforeach()

add_test(NAME bench.faults
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/faults.sh $<TARGET_FILE:pealrun> $<TARGET_FILE:bench_faulty>)
add_test(NAME bench.command
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command.sh $<TARGET_FILE:pealrun> $<TARGET_FILE:peal-bench>)
peal_script_cases(cases ${CMAKE_CURRENT_SOURCE_DIR}/baseline.sh)
foreach(case IN LISTS cases)
  peal_own_test(bench.baseline.${case} ${CMAKE_CURRENT_SOURCE_DIR}/baseline.sh test_${case}
    $<TARGET_FILE:pealrun> $<TARGET_FILE:peal-bench> $<TARGET_EXISTS:peal-bench-mpi>)
endforeach()
add_test(NAME bench.demo
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/demo.sh ${PROJECT_SOURCE_DIR}/bench/demo)
add_test(NAME bench.compare
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compare.sh ${PROJECT_SOURCE_DIR}/bench)
add_test(NAME bench.chart COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/chart.sh
  ${PROJECT_SOURCE_DIR}/bench/chart $<TARGET_FILE:peal-bench>)
set_tests_properties(bench.input bench.demo bench.chart bench.faults bench.command bench.compare
  PROPERTIES TIMEOUT 120)
