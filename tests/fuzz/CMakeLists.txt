# Each C file here is a libFuzzer target, with NAME.dict as its dictionary if there is one.
# scripts/fuzz.sh makes the instrumented build. Other builds only compile them.
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  if(PEAL_SANITIZE MATCHES fuzzer-no-link)
    add_executable(fuzz-${name} ${source})
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz-${name} OBJECT ${source})
  endif()
  target_link_libraries(fuzz-${name} PRIVATE peal_parts)
endforeach()
