# The manual: its programs run, its links and names exist, and its reference matches the headers.
if(NOT CMAKE_CROSSCOMPILING)
  peal_test(docs SCRIPT manual.sh LABELS unsanitized)
endif()
