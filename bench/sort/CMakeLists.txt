# These run from the build folder, and are not installed.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(bench-sort sort.c)
target_link_libraries(bench-sort PRIVATE peal)

# ../mpi has decided whether there is an MPI to compare with.
if(TARGET peal-bench-mpi)
  find_package(MPI QUIET COMPONENTS C)
  add_executable(bench-exchange exchange.c)
  target_link_libraries(bench-exchange PRIVATE peal MPI::MPI_C)
endif()
