# Run by CPack on the files of the .deb, before it packs them.
set(usr ${CPACK_TEMPORARY_DIRECTORY}/usr)

# Open MPI owns these names in /usr/bin and in the manual.
file(MAKE_DIRECTORY ${usr}/lib/peal/bin)
foreach(tool cc c++ run)
  file(REMOVE ${usr}/bin/osh${tool} ${usr}/share/man/man1/osh${tool}.1)
  file(CREATE_LINK ../../../bin/peal${tool} ${usr}/lib/peal/bin/osh${tool} SYMBOLIC)
endforeach()

file(GLOB pages ${usr}/share/man/man1/*)
file(GLOB_RECURSE archive ${usr}/lib/libpeal.a)
execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND strip --strip-debug ${archive} COMMAND_ERROR_IS_FATAL ANY)
file(RENAME ${usr}/share/doc/peal/LICENSE ${usr}/share/doc/peal/copyright)
