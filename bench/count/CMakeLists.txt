# These run from the build folder, and are not installed.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(bench-count count.c work.c)
target_link_libraries(bench-count PRIVATE peal m)

# ../mpi has decided whether there is an MPI to compare with.
if(TARGET peal-bench-mpi)
  find_package(MPI QUIET COMPONENTS C)
  add_executable(bench-count-mpi mpi.c work.c)
  target_compile_options(bench-count-mpi PRIVATE -O3)
  target_link_libraries(bench-count-mpi PRIVATE MPI::MPI_C m)
endif()
