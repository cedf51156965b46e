cmake_minimum_required(VERSION 3.18)
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_CURRENT_BINARY_DIR)
  message(FATAL_ERROR "Build in a folder of its own: cmake -S . -B build")
endif()
project(peal VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "Runtime for very many very small accesses to remote memory")

option(PEAL_TESTS "Build the tests, if cmocka is there" ON)
option(PEAL_WERROR "Treat compiler warnings as errors" OFF)
set(PEAL_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Layout.cmake)
include(cmake/Subfolders.cmake)

find_package(Threads REQUIRED)
find_package(PkgConfig)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wconversion)
if(PEAL_WERROR)
  add_compile_options(-Werror)
endif()

# A program that links a sanitized library needs the same flags, so pealcc and the package files
# pass these on.
set(peal_sanitizer_flags "")
if(PEAL_SANITIZE)
  set(peal_sanitizer_flags
    -fsanitize=${PEAL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
endif()
add_compile_options(${peal_sanitizer_flags})
add_link_options(${peal_sanitizer_flags})
list(JOIN peal_sanitizer_flags " " peal_sanitizer_words)

add_subdirectory(src)
include(cmake/Install.cmake)

enable_testing()
foreach(part tools bench examples tests)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()
