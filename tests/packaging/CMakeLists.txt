# Each script uses Peal as a user's build does: through the wrappers and the installed files.
foreach(name exports headers manual)
  peal_test(packaging.${name} SCRIPT ${name}.sh LABELS unsanitized)
endforeach()
peal_test(packaging.static SCRIPT static.sh)
peal_test(packaging.wrapper SCRIPT wrapper.sh)
peal_test(packaging.install TIMEOUT 180
  SCRIPT install.sh ${CMAKE_COMMAND} ${CMAKE_C_COMPILER} ${CMAKE_INSTALL_LIBDIR})
