// The collector with no JDK: a host of one class and one thread, which steps through a cycle and prints it.
//
// The program has a list, a -> b -> c, and a weak handle to a node that nothing else holds. While the collector marks,
// it moves c behind a new node; while the collector evacuates, it walks the list.
#include "gc/allocation.h"
#include "gc/gc.h"
#include "gc/handles.h"
#include "gc/host.h"
#include "gc/observe/inspection.h"
#include "gc/observe/stepping.h"
#include "logging/config.h"
#include "support/parse.h"

#include <stdio.h>

// What the host is made of.

enum { NODE_NEXT = HEADER_BYTES, NODE_NAME = NODE_NEXT + SLOT_BYTES, NODE_BYTES = 16 };
enum { ROOT_LIST, ROOT_NEWCOMER, ROOT_COUNT };

static ClassId node_class;
static GcThread self;
static Root roots[ROOT_COUNT]; // Its stack. A Ref that must outlive an allocation or a step waits here.
static Slot *weak_handle;

// What gc/host.h asks of it.

void gc_host_visit_thread(GcThread *thread, RootVisitor *visitor) {
    for (size_t i = 0; i < ROOT_COUNT; i++) visitor->visit_root(visitor, &roots[i]);
}

void gc_host_pause(const char *name, void (*operation)(void *context), void *context) {
    world_stop();
    operation(context);
    world_resume();
}

void gc_host_print_thread_name(Text *text, GcThread *thread) { text_printf(text, "main"); }
const char *gc_host_class_name(ClassId id) { return "Node"; }

// This host has no compiled code, no tables, no classes that unload and no soft references.
void gc_host_cycle_starting(void) {}
void gc_host_arm_code(CodeScope scope) {}
void gc_host_heal_code(void) {}
void gc_host_visit_young_code_slots(void (*visit)(Slot *slot, void *context), void *context) {}
void gc_host_visit_code_slots(void (*visit)(Slot *slot, void *context), void *context) {}
void gc_host_clean_weak_tables(void) {}
void gc_host_unload_classes(void) {}
void gc_host_cycle_ended(int64_t soft_clock_ms) {}

// Nodes. Every reference goes through gc_load() and gc_store(), which are the barriers.

static Slot *next_slot(Ref node) { return ref_slot(node, NODE_NEXT); }
static char name_of(Ref node) { return *(char *)ref_data(node, NODE_NAME); }

static Ref node_new(char name) {
    Ref node = gc_allocate(&self, node_class, NODE_BYTES);
    CHECK(!ref_is_null(node), "the heap has no room for node %c", name);
    *(char *)ref_data(node, NODE_NAME) = name;
    return node;
}

static void push(char name) {
    Ref node = node_new(name); // First: allocating may move the list.
    gc_store(next_slot(node), root_get(roots[ROOT_LIST]));
    roots[ROOT_LIST] = root_of(node);
}

// Printing. It looks through gc/observe/inspection.h, since a barrier would change what there is to see.

static void print_node(const char *way, Sighting node) {
    static const char *const MARKS[] = {
        [MARK_NO_CYCLE] = "",       [MARK_UNMARKED] = ", unmarked", [MARK_FINALIZABLE] = ", finalizable",
        [MARK_MARKED] = ", marked", [MARK_NEW] = ", new",
    };
    if (!node.address) {
        printf("  %-4s -> null\n", way);
        return;
    }
    printf("  %-4s -> %c in region %zu%s", way, name_of(node.current), node.region, MARKS[node.mark]);
    if (node.is_logged) printf(", logged");
    if (node.is_in_collection_set) printf(", in from-space");
    if (node.copy_address) printf(", copied to region %zu", gc_inspect(node.current).region);
    printf("\n");
}

static void print_heap(const char *heading) {
    printf("%s\n", heading);
    for (size_t i = 0; i < ROOT_COUNT; i++) {
        const char *way = "root";
        for (Sighting node = gc_inspect(root_get(roots[i])); node.address; way = "next") {
            print_node(way, node);
            node = gc_inspect_slot(next_slot(node.current));
        }
    }
    print_node("weak", gc_inspect_slot(weak_handle));
}

static void step(HoldPoint point, const char *heading) {
    gc_run_until(point);
    print_heap(heading);
}

// The program.

static void move_c_behind_a_new_node(void) {
    Ref newcomer = node_new('n');
    roots[ROOT_NEWCOMER] = root_of(newcomer);
    Ref second = gc_load(next_slot(root_get(roots[ROOT_LIST])));
    gc_store(next_slot(newcomer), gc_load(next_slot(second)));
    gc_store(next_slot(second), NULL_REF); // The marking barrier logs c.
}

static void walk_the_list(void) {
    for (Ref node = root_get(roots[ROOT_LIST]); !ref_is_null(node);) node = gc_load(next_slot(node));
}

static void step_through_a_cycle(void) {
    print_heap("Before the cycle.");
    step(HOLD_AFTER_MARK_ROOTS, "Init Mark has passed, and the roots are marked.");
    move_c_behind_a_new_node();
    print_heap("The program has moved c behind a new node, which marking will not scan.");
    step(HOLD_BEFORE_FINAL_MARK, "Marking has found c in the log, and has chosen the collection set.");
    step(HOLD_AFTER_FINAL_MARK, "Final Mark has passed. The thread has evacuated its own roots.");
    walk_the_list();
    print_heap("The program has walked the list. The load barrier has copied b, and healed the slot.");
    step(HOLD_BEFORE_UPDATING, "The collector has cleared the weak handle, and copied c.");
    step(HOLD_BEFORE_FREEING, "It has updated the slot that nobody loaded.");
    gc_finish_cycle();
    print_heap("The cycle has ended, and region 0 is free.");
}

static bool start_collector(void) {
    static const SlotRun references = {NODE_NEXT, 1};
    const char *failure = gc_initialize(&(GcConfig){.max_bytes = 16 * MB, .verify = true, .evacuates_all = true});
    if (failure) {
        fprintf(stderr, "%s\n", failure);
        return false;
    }
    node_class = shape_register((Shape){SHAPE_PLAIN, .run_count = 1, .size_bytes = NODE_BYTES, .runs = &references});
    gc_thread_attach(&self);
    gc_start();
    return true;
}

// The arguments are options such as -Xlog:gc.
int main(int count, char **arguments) {
    setvbuf(stdout, NULL, _IOLBF, 0); // The log writes to the same file.
    for (int i = 1; i < count; i++) {
        if (after_prefix(arguments[i], "-Xlog") && log_configure(arguments[i])) continue;
        fprintf(stderr, "Usage: %s [-Xlog:...]\n", arguments[0]);
        return 2;
    }
    if (!start_collector()) return 1;
    weak_handle = weak_handle_new(node_new('w'));
    push('c');
    push('b');
    push('a');
    step_through_a_cycle();
    gc_thread_detach(&self);
    gc_shut_down();
    log_flush();
    return 0;
}
