# The script of the traffic report's page, run without a browser.
peal_test(report_page SCRIPT page.sh $<TARGET_FILE:explain_synthetic> LABELS unsanitized)
