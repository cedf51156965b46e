foreach(script abi check-layers packages)
  peal_test(scripts.${script} SCRIPT ${script}.sh LABELS unsanitized)
endforeach()
