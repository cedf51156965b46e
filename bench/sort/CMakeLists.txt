add_executable(peal-bench-sort sort.c)
target_link_libraries(peal-bench-sort PRIVATE peal)

# ../mpi has decided whether there is an MPI to compare with.
if(TARGET peal-bench-mpi)
  find_package(MPI QUIET COMPONENTS C)
  add_executable(peal-bench-exchange exchange.c)
  target_link_libraries(peal-bench-exchange PRIVATE peal MPI::MPI_C)
endif()
