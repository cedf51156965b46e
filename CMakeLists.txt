cmake_minimum_required(VERSION 3.18)
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_CURRENT_BINARY_DIR)
  message(FATAL_ERROR "Build in a folder of its own: cmake -S . -B build")
endif()
project(peal VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "Runtime for very many very small accesses to remote memory")

# Inside another project, Peal by default adds only its libraries and tools, and sets nothing.
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" peal_on_top)
option(PEAL_TESTS "Build the examples and, if cmocka is there, the tests" ${peal_on_top})
option(PEAL_INSTALL "Install Peal with the rest of the build" ${peal_on_top})
option(PEAL_DEB "Add the target package, which makes a .deb" OFF)
option(PEAL_WERROR "Treat compiler warnings as errors" OFF)
set(PEAL_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

if(peal_on_top)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
  endif()
endif()

# What the sources need, whatever an enclosing project has chosen for its own.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_DEBUG_POSTFIX "")
if(NOT peal_on_top)
  add_compile_options(-fvisibility=default)
endif()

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

if(PEAL_INSTALL)
  include(cmake/Install.cmake)
  add_subdirectory(tools)
else()
  # This keyword is what drops a folder's install rules.
  add_subdirectory(tools EXCLUDE_FROM_ALL)
  add_custom_target(peal_tools ALL)
  add_dependencies(peal_tools pealrun peal-info)
endif()
add_executable(Peal::pealrun ALIAS pealrun)

if(PEAL_INSTALL OR PEAL_TESTS)
  add_subdirectory(bench)
endif()
if(PEAL_DEB)
  include(cmake/Deb.cmake)
endif()
if(PEAL_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
