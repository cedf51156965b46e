# libpeal.a holds one object, in which only the names in peal.map are global. So no internal name
# can clash with a program's, and the linker cannot leave the constructors behind.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS peal.map)
file(READ peal.map map)
string(REGEX MATCHALL "[A-Za-z_][A-Za-z0-9_]*\\*?;" exports "${map}")
list(FILTER exports EXCLUDE REGEX "^$")
list(TRANSFORM exports PREPEND --keep-global-symbol=)

# objcopy cannot hide the names in an object that awaits link-time optimisation.
set_target_properties(peal_objects PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
get_directory_property(inherited_options COMPILE_OPTIONS)
if("${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} ${inherited_options}" MATCHES -flto)
  target_compile_options(peal_objects PRIVATE -fno-lto)
endif()

# The renamed sections have a priority: as with the shared library, Peal's constructors run before
# the program's and its destructors after them.
set(whole ${CMAKE_CURRENT_BINARY_DIR}/peal.o)
add_custom_command(OUTPUT ${whole} DEPENDS peal_parts peal.map VERBATIM
  COMMAND ${CMAKE_LINKER} -r --whole-archive $<TARGET_FILE:peal_parts> -o ${whole}
  COMMAND ${CMAKE_OBJCOPY} --wildcard ${exports} ${whole}
    --rename-section .init_array=.init_array.00100 --rename-section .fini_array=.fini_array.00100)

add_library(peal_static STATIC ${whole})
set_target_properties(peal_static PROPERTIES OUTPUT_NAME peal LINKER_LANGUAGE C
  ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
if(NOT PEAL_INSTALL)
  set_target_properties(peal_static PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

set(needs -ldl)
if(PEAL_LIBURING AND LIBURING_FOUND)
  list(PREPEND needs ${LIBURING_LDFLAGS})
endif()
target_link_libraries(peal_static INTERFACE ${needs})
list(JOIN needs " " words)
set(peal_static_words "${words}" PARENT_SCOPE) # for pealcc and pkg-config
