# shellcheck shell=bash
# shellcheck source=../harness/harness.sh
source "$(dirname "${BASH_SOURCE[0]}")/../harness/harness.sh"
