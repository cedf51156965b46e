# The C++ wrapper calls the sibling of the C compiler, so building Peal needs no C++ compiler.
get_filename_component(c_folder ${CMAKE_C_COMPILER} DIRECTORY)
get_filename_component(c_name ${CMAKE_C_COMPILER} NAME)
if(c_name MATCHES "^(.*)gcc(.*)$")
  set(cxx_compiler ${c_folder}/${CMAKE_MATCH_1}g++${CMAKE_MATCH_2})
elseif(c_name MATCHES "^(.*)clang(.*)$")
  set(cxx_compiler ${c_folder}/${CMAKE_MATCH_1}clang++${CMAKE_MATCH_2})
else()
  set(cxx_compiler ${c_folder}/c++)
endif()

# Writes pealSUFFIX and its alias oshSUFFIX, once for the build tree and once to be installed.
function(add_wrapper suffix override compiler)
  set(bin_to_include ../include)
  set(bin_to_lib ../lib)
  configure_file(pealcc.sh.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/peal${suffix} @ONLY)
  file(CREATE_LINK peal${suffix} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/osh${suffix} SYMBOLIC)

  set(bin_to_include ${peal_bin_to_include})
  set(bin_to_lib ${peal_bin_to_lib})
  configure_file(pealcc.sh.in peal${suffix} @ONLY)
  install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/peal${suffix}
    ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/osh${suffix} TYPE BIN)
endfunction()

add_wrapper(cc PEAL_CC ${CMAKE_C_COMPILER})
add_wrapper(c++ PEAL_CXX ${cxx_compiler})
