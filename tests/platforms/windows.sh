#!/bin/bash
# The part of wine.sh that runs in its chroot.
set -euo pipefail
[[ -f /host-certificates.crt ]] || { echo "Run wine.sh instead." >&2; exit 1; }
cd /src
export WINEDEBUG=-all WINEPATH='Z:\python;Z:\python\Library\bin' PIP_CERT=Z:/host-certificates.crt PIP_COMPILE=no PIP_QUIET=1
# Microsoft's C library, which comes with this Python: Wine's own lacks functions that NumPy 2 calls.
export WINEDLLOVERRIDES='mscoree,mshtml=;ucrtbase=n,b'
# Wine lacks the call by which pip checks certificates against the system's store, so pip uses PIP_CERT.
export PIP_USE_DEPRECATED=legacy-certs XDG_RUNTIME_DIR=/tmp
PATIENCE_S=900

# The command in that column of the README's table. This Python has no `py` launcher.
from_the_readme() { grep '^| Windows' README.md | cut -d'`' -f$((2 * $1)) | sed 's/^py /python /'; }

# Through pipes: a Windows program under Wine cannot write to a redirected file's handle.
in_cmd() {
    printf '%s\r\n' "$*" >command.bat
    wine cmd /c command.bat < <(:) 2>&1 | cat
}

if ! command -v wine >/dev/null; then
    apt-get update -q
    DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends wine wine64 curl
fi

: >/tmp/run.log
in_cmd "$(from_the_readme 1)" >/tmp/run.log &
until grep -q '^Touchline is at' /tmp/run.log; do
    if ! kill -0 $! 2>/dev/null || ((SECONDS > PATIENCE_S)); then
        cat /tmp/run.log
        echo "FAILED: the command to run" >&2
        exit 1
    fi
    sleep 1
done
curl --fail --silent --show-error --output /dev/null http://127.0.0.1:8080/
echo "ok: the command to run serves the first page"
wineserver --kill
wait

in_cmd "$(from_the_readme 2)$(printf ' "%s"' "$@")"
