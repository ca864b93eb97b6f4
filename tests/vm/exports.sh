#!/bin/bash
# Usage: exports.sh LIBJVM JDK_HOME
# The JDK's libraries bind every import as they load, so one that libjvm.so lacks stops a whole library.
set -euo pipefail

vm_symbols() { nm --dynamic "$@" | grep -oE '\b(JVM|jio)_\w+' | sort -u; }

# What earlier updates of JDK 17 import, and the latest do not.
earlier=JVM_IsThreadAlive
imported=$({ vm_symbols --undefined-only "$2"/lib/*.so && echo "$earlier"; } | sort -u)
missing=$(comm -23 <(echo "$imported") <(vm_symbols --defined-only "$1"))
if [ -n "$missing" ]; then
    echo "The libraries of $2, or of an earlier update, import what $1 does not export:"
    echo "$missing"
    exit 1
fi
echo "All $(wc -l <<<"$imported") imports are exported."
