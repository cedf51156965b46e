# The MPI baseline is a program of its own, so that nothing else depends on MPI. peal-bench knows
# how to keep Open MPI and MPICH on this machine, and no other. Sanitizers would report MPI itself.
if(CMAKE_CROSSCOMPILING OR PEAL_SANITIZE)
  return()
endif()

# Debian installs mpicc without its headers, and FindMPI takes that for a fatal error.
find_program(MPI_C_COMPILER mpicc)
execute_process(COMMAND ${MPI_C_COMPILER} -E -include mpi.h -x c /dev/null
  RESULT_VARIABLE header_missing OUTPUT_QUIET ERROR_QUIET)
if(header_missing)
  return()
endif()
find_package(MPI QUIET COMPONENTS C)
if(NOT MPI_C_FOUND)
  return()
endif()

include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES MPI::MPI_C)
set(CMAKE_REQUIRED_QUIET ON)
check_symbol_exists(OPEN_MPI mpi.h PEAL_MPI_IS_OPEN_MPI)
check_symbol_exists(MPICH_VERSION mpi.h PEAL_MPI_IS_MPICH)
if(PEAL_MPI_IS_OPEN_MPI)
  set(launchers mpiexec.openmpi)
elseif(PEAL_MPI_IS_MPICH)
  set(launchers mpiexec.hydra)
else()
  return()
endif()

# Where both are installed, plain mpiexec may belong to the other.
get_filename_component(mpi_folder "${MPI_C_COMPILER}" DIRECTORY)
find_program(PEAL_MPIEXEC NAMES ${launchers} mpiexec NAMES_PER_DIR HINTS ${mpi_folder})
if(NOT PEAL_MPIEXEC)
  return()
endif()

add_executable(peal-bench-mpi blocked.c exchange.c main.c plain.c
  ../alloc.c ../updates/input.c ../updates/table.c)
target_include_directories(peal-bench-mpi PRIVATE ..)
target_compile_options(peal-bench-mpi PRIVATE -O3 -funroll-loops)
target_link_libraries(peal-bench-mpi PRIVATE MPI::MPI_C)

set(bin_to_baseline ../libexec/peal)
set_target_properties(peal-bench-mpi PROPERTIES INSTALL_RPATH "" INSTALL_RPATH_USE_LINK_PATH ON
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${bin_to_baseline})
install(TARGETS peal-bench-mpi DESTINATION ${CMAKE_INSTALL_BINDIR}/${bin_to_baseline})
target_compile_definitions(peal_bench_objects PRIVATE
  BENCH_MPIEXEC="${PEAL_MPIEXEC}" BENCH_MPI_PROGRAM="${bin_to_baseline}/peal-bench-mpi")
add_dependencies(peal-bench peal-bench-mpi)
