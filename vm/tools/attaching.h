// How jcmd and its kin reach the VM. A tool makes a file and sends SIGQUIT; the VM then listens on a Unix socket.
//
// Invariant: only the process's owner, or root, is served. The socket's mode says so, and each peer is checked again.
#pragma once

#include <stdbool.h>

bool attaching_try_listen(void);
void attaching_remove_socket(void);        // Safe in a signal handler.
void attaching_remove_stale_sockets(void); // Of this user's VMs that were killed.
