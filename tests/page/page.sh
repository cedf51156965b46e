#!/bin/bash
# Usage: page.sh SYNTHETIC
# Gives page.js the report of a made-up job of 200 PEs, whose command line holds markup.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

export NODE_PATH=/usr/share/nodejs${NODE_PATH:+:$NODE_PATH} # where Debian puts jsdom
node -e 'require.resolve("jsdom")' 2>/dev/null || skip "no Node.js with jsdom"
"$1" 200 html program '</script><script>document.title="run"</script>' '<img src=x>' >report.html
expect 0 node "$SOURCE_DIR/tests/page/page.js" report.html
