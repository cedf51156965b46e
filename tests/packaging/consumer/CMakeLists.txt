# A user's project, built by install.sh against an installed Peal.
cmake_minimum_required(VERSION 3.18)
project(consumer LANGUAGES C)

find_package(peal 0.1 REQUIRED)
add_executable(program program.c)
target_link_libraries(program PRIVATE peal::peal m)
