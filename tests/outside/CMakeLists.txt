# What `make package` wrote, used far from this checkout.
foreach(way archive deb fetch)
  peal_test(outside.${way} SCRIPT ${way}.sh ${PROJECT_VERSION} STAGE outside TIMEOUT 900)
endforeach()
