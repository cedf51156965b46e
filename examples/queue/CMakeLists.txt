# tests/queue runs these.
add_executable(example-gather gather.c)
target_link_libraries(example-gather PRIVATE peal Threads::Threads)
set_target_properties(example-gather PROPERTIES OUTPUT_NAME gather)

# nvcc is called as a user would call it. Enabling CMake's CUDA language would slow every
# configuration, and hand nvcc the options meant for C. Builds that only check C leave it out.
option(PEAL_CUDA "Build the CUDA example and test, if nvcc is there" ON)
set(PEAL_CUDA_FLAGS -arch=sm_75 CACHE STRING "A list of options for nvcc; the default also runs on later GPUs")
find_program(PEAL_NVCC nvcc PATHS /usr/local/cuda/bin)
if(NOT PEAL_CUDA OR NOT PEAL_NVCC OR NOT PEAL_TESTS OR PEAL_SANITIZE)
  return()
endif()

# An nvcc that is too old, or that rejects the host's compiler, must not break the build.
if(NOT PEAL_NVCC_WORKS)
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/probe.cu "#include <cuda/atomic>\n")
  execute_process(COMMAND ${PEAL_NVCC} ${PEAL_CUDA_FLAGS} -std=c++17 -E probe.cu
    WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} RESULT_VARIABLE failed OUTPUT_QUIET)
  if(failed)
    message(WARNING "${PEAL_NVCC} does not work: the CUDA example and test are left out")
    return()
  endif()
  set(PEAL_NVCC_WORKS ON CACHE INTERNAL "")
endif()

# Further arguments are options for nvcc.
function(peal_cuda_program target source program)
  file(GLOB headers ${PROJECT_SOURCE_DIR}/include/peal/queue*.h ${PROJECT_SOURCE_DIR}/include/peal/queue/*.h *.h)
  add_custom_command(OUTPUT ${program} DEPENDS ${source} ${headers} VERBATIM
    COMMAND ${PEAL_NVCC} ${PEAL_CUDA_FLAGS} -std=c++17 -I${PROJECT_SOURCE_DIR}/include ${ARGN}
      ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${program} -L$<TARGET_FILE_DIR:peal> -lpeal
      -Xlinker -rpath=$<TARGET_FILE_DIR:peal>)
  add_custom_target(${target} ALL DEPENDS ${program})
  add_dependencies(${target} peal)
endfunction()

file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
peal_cuda_program(example-gather_cuda gather_cuda.cu ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/gather_cuda)
