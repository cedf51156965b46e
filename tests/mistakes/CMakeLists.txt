# What a program can do wrong, and what Peal then says: docs/checks.md.
peal_test_program(mistakes-cases main.c collectives.c correct.c gasnet.c hangs.c misuse.c
  LINK job_support)

set(cases SCRIPT cases.sh $<TARGET_FILE:mistakes-cases>)
foreach(group collectives gasnet misuse checked correct)
  peal_test(mistakes.${group} ${cases} ${group})
  peal_test(mistakes.${group}.nodes ${cases} ${group} --nodes 2 LABELS unsanitized)
endforeach()
peal_test(mistakes.hangs ${cases} hangs)
peal_test(mistakes.hangs.nodes ${cases} hangs --nodes 2)

# One program, in builds that differ slightly.
foreach(variant plain other-code swapped larger)
  peal_test_program(variant-${variant} variant.c)
endforeach()
target_compile_definitions(variant-other-code PRIVATE FACTOR=5)
target_compile_definitions(variant-swapped PRIVATE SWAPPED)
target_compile_definitions(variant-larger PRIVATE WORDS=4000)
peal_test(mistakes SCRIPT starts.sh ENV PROBE=$<TARGET_FILE:variant-plain>)
