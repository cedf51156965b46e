# tests/examples runs these. Each checks its own result, unless it reads its input from a file.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
file(GLOB sources CONFIGURE_DEPENDS *.c)
find_package(ZLIB QUIET)
if(NOT ZLIB_FOUND)
  message(STATUS "No zlib: the examples that read an edge list are off")
  list(FILTER sources EXCLUDE REGEX "/(components|pagerank)\\.c$")
endif()
if(ZLIB_FOUND)
  # As a subfolder of the build, it would take the path of its own program.
  file(GLOB kmers_sources CONFIGURE_DEPENDS kmers/*.c)
  add_executable(example-kmers ${kmers_sources})
  target_link_libraries(example-kmers PRIVATE peal ZLIB::ZLIB)
  set_target_properties(example-kmers PROPERTIES OUTPUT_NAME kmers)
endif()
foreach(source IN LISTS sources)
  get_filename_component(example ${source} NAME_WE)
  add_executable(example-${example} ${source})
  target_link_libraries(example-${example} PRIVATE peal)
  set_target_properties(example-${example} PROPERTIES OUTPUT_NAME ${example})
endforeach()
if(ZLIB_FOUND)
  target_link_libraries(example-components PRIVATE ZLIB::ZLIB)
  target_link_libraries(example-pagerank PRIVATE ZLIB::ZLIB)
endif()

# C++ is compiled by pealc++, as a user would do it, so building Peal needs no C++ compiler.
if(NOT PEAL_CXX_WORKS)
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/probe.cpp "#include <optional>\n")
  execute_process(COMMAND ${PROJECT_BINARY_DIR}/bin/pealc++ -std=c++17 -E probe.cpp
    WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  string(COMPARE EQUAL "${failed}" 0 works)
  set(PEAL_CXX_WORKS ${works} CACHE INTERNAL "")
endif()

# Adds the target only if there is a C++17 compiler. Further arguments are options for it.
function(peal_cxx_program target source program)
  if(NOT PEAL_CXX_WORKS)
    message(STATUS "No C++17 compiler: ${source} is left out")
    return()
  endif()
  file(GLOB_RECURSE headers ${PROJECT_SOURCE_DIR}/include/peal.* ${PROJECT_SOURCE_DIR}/include/peal/*)
  file(GLOB own_headers *.hpp)
  get_directory_property(options COMPILE_OPTIONS)
  file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  add_custom_command(OUTPUT ${program} DEPENDS ${source} ${headers} ${own_headers} VERBATIM
    COMMAND ${PROJECT_BINARY_DIR}/bin/pealc++ -std=c++17 ${options} ${ARGN}
      ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${program})
  add_custom_target(${target} ALL DEPENDS ${program})
  add_dependencies(${target} peal)
endfunction()

peal_cxx_program(example-group_by group_by.cpp ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/group_by -O2)
peal_add_subfolders()
