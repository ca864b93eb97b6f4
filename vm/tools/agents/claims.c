#include "vm/tools/agents/claims.h"

#include "support/lock.h"

static Lock lock = LOCK_INITIALIZER(RANK_RUNTIME);
static Condition released;
static Claim *claims;

static bool overlap(const Table *one, const Table *other) {
    if (one->count > other->count) return overlap(other, one);
    for (uint32_t i = 0; i < one->capacity; i++)
        if (one->entries[i] && table_has_pointer(other, one->entries[i])) return true;
    return false;
}

static bool is_contested(const Claim *claim) {
    for (const Claim *other = claims; other; other = other->next)
        if (other->thread != claim->thread && overlap(&claim->classes, &other->classes)) return true;
    return false;
}

void claim_take(JavaThread *thread, Claim *claim) {
    claim->thread = thread;
    BLOCKED_SCOPE(thread_mutator(thread));
    LOCKED_SCOPE(&lock);
    while (is_contested(claim)) condition_wait(&released, &lock);
    claim->next = claims;
    claims = claim;
}

void claim_release(Claim *claim) {
    LOCKED_SCOPE(&lock);
    Claim **link = &claims;
    while (*link != claim) link = &(*link)->next;
    *link = claim->next;
    condition_broadcast(&released);
}
