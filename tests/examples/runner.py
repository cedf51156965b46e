"""What the examples' scripts share. Their arguments are CASE PEALRUN PROGRAM."""

import os
import subprocess
import sys
import tempfile


def run(layout, *arguments, **options):
    command = [sys.argv[2], *layout.split(), sys.argv[3], *arguments]
    result = subprocess.run(command, capture_output=True, timeout=60, check=False, **options)
    result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode(errors="replace")
    return result


def save(name, content):
    with open(name, "wb") as file:
        file.write(content if isinstance(content, bytes) else content.encode())
    return name


def check_refusal(arguments, message, layout="-n 3"):
    """The program says the message once, prints no result, and fails."""
    result = run(layout, *arguments)
    prefix = os.path.basename(sys.argv[3]) + ": "
    said = [line for line in result.stderr.splitlines() if line.startswith(prefix)]
    assert result.returncode == 1 and not result.stdout, (arguments, result)
    assert len(said) == 1 and message in said[0], (arguments, result)


def run_case(cases):
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        cases["test_" + sys.argv[1]]()
