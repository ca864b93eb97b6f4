#include "vm/tools/attaching.h"

#include "logging/log.h"
#include "support/descriptors.h"
#include "support/parse.h"
#include "support/service_thread.h"
#include "vm/runtime/frames/exception.h"
#include "vm/runtime/library/boot.h"
#include "vm/runtime/options/flags.h"
#include "vm/runtime/threads/threads.h"
#include "vm/runtime/tools_host.h"
#include "vm/tools/agents/loading.h"
#include "vm/tools/commands/commands.h"

#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define SOCKET_PREFIX "/tmp/.java_pid"

// A request is texts that each end in a zero: the protocol's version, an operation and three arguments.
enum {
    REQUEST_TEXTS = 5,
    MAX_REQUEST_BYTES = 16 << 10,
    PATIENCE_SECONDS = 10,
    STATUS_OK = 0,
    STATUS_FAILED = -1,
    STATUS_BAD_VERSION = 101
};

static char socket_path[32]; // Written once, before `has_socket`.
static AtomicByte has_socket;

static bool is_owner(uid_t user) { return user == geteuid() || user == 0; }

static bool try_become_java_thread(JavaThread *thread) {
    if (ref_is_null(thread_object(thread))) thread_adopt(thread, "Attach Listener", (Handle){0}, true);
    return !has_exception(thread);
}

static bool execute(JavaThread *thread, const char *line, Text *answer) {
    const Command *command = command_named(line);
    return (!command || !command->calls_java || try_become_java_thread(thread)) &&
           command_execute(thread, line, answer);
}

// jcmd sends the lines of a file together.
static bool execute_lines(JavaThread *thread, char *lines, Text *answer) {
    for (const char *line; (line = strsep(&lines, "\n"));)
        if (line[strspn(line, " \r")] && line[0] != '#' && !execute(thread, line, answer)) return false;
    return true;
}

static bool print_flag(const char *name, Text *answer) {
    if (flags_row_of(name) == flags_count()) return command_refuse(answer, "no such flag '%s'", name);
    flags_print_option(answer, flags_value(flags_row_of(name)));
    text_printf(answer, "\n");
    return true;
}

static const char *if_all(const char *argument) { return strcmp(argument, "-all") == 0 ? argument : NULL; }

static bool print_histogram(JavaThread *thread, char **arguments, Text *answer) {
    if (!run_class_histogram(thread, (const char *[]){if_all(arguments[0])}, answer)) return false;
    if (!*arguments[1]) return true;
    FILE *file = fopen(arguments[1], "wxe");
    bool is_written = file && (fputs(answer->chars, file) < 0) + (fclose(file) != 0) == 0;
    answer->length = 0;
    command_refuse(answer, "Heap inspection file %s: %s", arguments[1], is_written ? "created" : strerror(errno));
    return is_written;
}

static bool perform(JavaThread *thread, const char *operation, char **arguments, Text *answer) {
    const char *const *values = (const char *const *)arguments;
    if (!strcmp(operation, "jcmd")) return execute_lines(thread, arguments[0], answer);
    if (!strcmp(operation, "threaddump"))
        return run_thread_print(thread, (const char *[]){strchr(values[0], 'l')}, answer);
    if (!strcmp(operation, "inspectheap")) return print_histogram(thread, arguments, answer);
    if (!strcmp(operation, "printflag")) return print_flag(values[0], answer);
    if (!strcmp(operation, "setflag")) return run_set_flag(thread, values, answer);
    if (!strcmp(operation, "dumpheap"))
        return run_heap_dump(thread, (const char *[]){values[0], if_all(values[1]), *values[2] ? values[2] : NULL},
                             answer);
    if (!words_have(" properties agentProperties load ", operation))
        return command_refuse(answer, "Operation %s not recognized!", operation);
    if (!try_become_java_thread(thread)) return false;
    if (!strcmp(operation, "load")) return agents_load_late(thread, values[0], *values[2] ? values[2] : NULL, answer);
    return (operation[0] == 'p' ? run_system_properties : run_agent_properties)(thread, values, answer);
}

// A bare thread needs no room in the heap, which may be full.
static int answer_request(char **texts, Text *answer) {
    if (strcmp(texts[0], "1") != 0) return STATUS_BAD_VERSION;
    JavaThread *thread = thread_attach_bare();
    if (!thread) {
        command_refuse(answer, "There is no native memory for a thread.");
        return STATUS_FAILED;
    }
    bool is_done = perform(thread, texts[1], texts + 2, answer);
    if (has_exception(thread)) {
        exception_print_summary(answer, take_exception(thread));
        text_printf(answer, "\n");
    }
    thread_end(thread);
    return is_done ? STATUS_OK : STATUS_FAILED;
}

static bool try_read_request(int peer, char *buffer, char **texts) {
    for (size_t length = 0, start = 0, count = 0; length < MAX_REQUEST_BYTES;) {
        ssize_t more = TEMP_FAILURE_RETRY(read(peer, buffer + length, MAX_REQUEST_BYTES - length));
        if (more <= 0) return false;
        length += (size_t)more;
        for (char *zero; (zero = memchr(buffer + start, 0, length - start)); start = (size_t)(zero + 1 - buffer)) {
            texts[count++] = buffer + start;
            if (count == REQUEST_TEXTS) return true;
        }
    }
    return false;
}

// A peer that stalls is given up, so that it cannot keep the next one waiting for ever.
static void serve(int peer) {
    struct ucred credentials;
    if (getsockopt(peer, SOL_SOCKET, SO_PEERCRED, &credentials, &(socklen_t){sizeof credentials}) ||
        !is_owner(credentials.uid))
        return;
    struct timeval patience = {PATIENCE_SECONDS, 0};
    setsockopt(peer, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    char buffer[MAX_REQUEST_BYTES], *texts[REQUEST_TEXTS];
    if (!try_read_request(peer, buffer, texts)) return;
    SCOPED_TEXT(answer);
    dprintf(peer, "%d\n", answer_request(texts, &answer));
    descriptor_write_all(peer, text_chars(&answer), answer.length);
}

static void *serve_and_close(void *descriptor) {
    serve((int)(intptr_t)descriptor);
    close((int)(intptr_t)descriptor);
    return NULL;
}

static void *accept_tools(void *descriptor) {
    int listener = (int)(intptr_t)descriptor;
    for (int peer; (peer = TEMP_FAILURE_RETRY(accept4(listener, NULL, NULL, SOCK_CLOEXEC))) >= 0;)
        if (service_thread_start("Attach Listener", options.thread_stack_bytes + SERVICE_STACK_BYTES, serve_and_close,
                                 (void *)(intptr_t)peer))
            close(peer);
    attaching_remove_socket(); // So that the next tool asks for a new one.
    close(listener);
    return NULL;
}

// It gets its name only once it is ready.
bool attaching_try_listen(void) {
    if (!socket_path[0]) snprintf(socket_path, sizeof socket_path, SOCKET_PREFIX "%d", getpid());
    struct sockaddr_un draft = {.sun_family = AF_UNIX};
    snprintf(draft.sun_path, sizeof draft.sun_path, "%s.tmp", socket_path);
    unlink(draft.sun_path);
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    byte_store_release(&has_socket, true);
    if (listener >= 0 && !bind(listener, (struct sockaddr *)&draft, sizeof draft) && !chmod(draft.sun_path, 0600) &&
        !chown(draft.sun_path, geteuid(), getegid()) && !listen(listener, SOMAXCONN) &&
        !rename(draft.sun_path, socket_path) &&
        !service_thread_start("Attach", SERVICE_STACK_BYTES, accept_tools, (void *)(intptr_t)listener))
        return true;
    LOG_WARNING(TAGS_OS_THREAD, "No tool can attach through %s: %s", socket_path, strerror(errno));
    unlink(draft.sun_path);
    attaching_remove_socket();
    if (listener >= 0) close(listener);
    return false;
}

void attaching_remove_socket(void) {
    if (byte_load_acquire(&has_socket)) unlink(socket_path);
}

// A VM in another namespace may look dead, but still listens.
static bool is_stale(const char *path) {
    uint64_t process = 0;
    struct stat facts;
    if (!parse_size(path + strlen(SOCKET_PREFIX), &process) || process > INT32_MAX || kill((pid_t)process, 0) == 0 ||
        errno != ESRCH || lstat(path, &facts) || !S_ISSOCK(facts.st_mode) || facts.st_uid != geteuid())
        return false;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (probe < 0) return false;
    bool is_refused = connect(probe, (struct sockaddr *)&address, sizeof address) && errno == ECONNREFUSED;
    close(probe);
    return is_refused;
}

void attaching_remove_stale_sockets(void) {
    glob_t found = {0};
    glob(SOCKET_PREFIX "*", GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (is_stale(found.gl_pathv[i])) unlink(found.gl_pathv[i]);
    globfree(&found);
}

static bool is_asked_in(const char *folder) {
    SCOPED_TEXT(path);
    text_printf(&path, "%s/.attach_pid%d", folder, getpid());
    struct stat facts;
    return lstat(path.chars, &facts) == 0 && is_owner(facts.st_uid);
}

// A tool signals again while it waits, and several may ask together.
bool tools_host_try_attach(void) {
    if (options.disable_attaching || !(is_asked_in(".") || is_asked_in("/tmp"))) return false;
    bool is_listening = byte_load_acquire(&has_socket) && access(socket_path, F_OK) == 0;
    if (vm_is_booted() && !is_listening) attaching_try_listen();
    return true;
}
