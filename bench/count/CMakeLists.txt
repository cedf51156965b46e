add_executable(peal-bench-count count.c work.c)
target_link_libraries(peal-bench-count PRIVATE peal m)

# ../mpi has decided whether there is an MPI to compare with.
if(TARGET peal-bench-mpi)
  find_package(MPI QUIET COMPONENTS C)
  add_executable(peal-bench-count-mpi mpi.c work.c)
  target_compile_options(peal-bench-count-mpi PRIVATE -O3)
  target_link_libraries(peal-bench-count-mpi PRIVATE MPI::MPI_C m)
endif()
