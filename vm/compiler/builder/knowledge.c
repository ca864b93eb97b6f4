// Each value carries the tests that it is known to have passed, each with the block from which on that holds. They
// answer later null checks, range checks, casts and branches.
//
// Invariant: a test tells only about its own inputs. Loop-invariant motion relies on that.
#include "vm/compiler/builder/builder.h"
#include "vm/runtime/classes/loading.h"
#include "vm/runtime/classes/mirror.h"

#include <string.h>

typedef struct Fact {
    struct Fact *older;
    Block *block;
    Predicate predicate;
    Node *right;
} Fact;

enum { MAX_FACTS_READ = 24 };

#define EACH_FACT(fact, node, at)                                                                          \
    for (unsigned fact##_budget = (at) ? MAX_FACTS_READ : 0; fact##_budget; fact##_budget = 0)             \
        for (const Fact *fact = (node)->facts; fact && fact##_budget; fact = fact->older, fact##_budget--) \
            if (block_dominates(fact->block, at))

void learn(Builder *builder, Test test) {
    if (!builder->block || is_constant(test.left) || kind_is_float(test.left->kind)) return;
    if (test.predicate.relation >= IS_LAST_LOCK) return;
    Fact *fact = BUILDER_NEW(builder, Fact);
    *fact = (Fact){test.left->facts, builder->block, test.predicate, test.right};
    test.left->facts = fact;
}

static void narrow(ReferenceType *type, Class *class) {
    if (type->is_exact) return;
    if (!type->class || class_is_subtype(class, type->class) || class_is_interface(type->class)) type->class = class;
}

ReferenceType type_in(const Block *block, const Node *node) {
    ReferenceType type = node->reference;
    EACH_FACT(fact, node, block) {
        Relation relation = fact->predicate.relation;
        if (relation == IS_EXACTLY) return (ReferenceType){fact->predicate.class, true, true};
        if (relation == IS_INSTANCE || relation == IS_CASTABLE) narrow(&type, fact->predicate.class);
        type.is_non_null |= relation == IS_INSTANCE || (relation == IS_NOT_EQUAL && is_number(fact->right, 0));
    }
    type.is_exact |= type.class && class_has_no_subtypes(type.class);
    return type;
}

// Other names would have to be looked up, and say little that a call's own reference does not.
ReferenceType declared_type(const char *descriptor) {
    static const char string[] = "Ljava/lang/String;";
    if (descriptor[0] == '[' && descriptor[1] != '[' && descriptor[1] != 'L')
        return (ReferenceType){primitive_array_classes[type_of_letter(descriptor[1])], true, false};
    return (ReferenceType){.class = strncmp(descriptor, string, sizeof string - 1) == 0 ? known.String : NULL};
}

static Verdict verdict_of(bool holds) { return holds ? ALWAYS_HOLDS : NEVER_HOLDS; }
static Verdict opposite(Verdict verdict) { return verdict == MAY_HOLD ? MAY_HOLD : verdict_of(verdict == NEVER_HOLDS); }

static Range range_here(const Builder *builder, const Node *node) {
    Range range = node_range(node);
    EACH_FACT(fact, node, builder->block) {
        Relation relation = fact->predicate.relation;
        Range bound = node_range(fact->right);
        if (relation == IS_BELOW && bound.low >= 0) {
            range.low = MAX(range.low, 0);
            relation = IS_LESS;
        }
        if (relation == IS_LESS && bound.high > INT64_MIN) range.high = MIN(range.high, bound.high - 1);
        if (relation == IS_GREATER && bound.low < INT64_MAX) range.low = MAX(range.low, bound.low + 1);
        if (relation == IS_LESS_EQUAL || relation == IS_EQUAL) range.high = MIN(range.high, bound.high);
        if (relation == IS_GREATER_EQUAL || relation == IS_EQUAL) range.low = MAX(range.low, bound.low);
    }
    return range;
}

// The orders of two numbers that a relation allows.
enum { LESS = 1, EQUAL = 2, GREATER = 4 };
static const uint8_t orders_allowed[] = {EQUAL, LESS | GREATER,  LESS,    GREATER | EQUAL, GREATER, LESS | EQUAL,
                                         LESS,  GREATER | EQUAL, GREATER, LESS | EQUAL};

static Verdict decide_numbers(const Builder *builder, const Test *test) {
    Range left = range_here(builder, test->left), right = node_range(test->right);
    bool is_unsigned = test->predicate.relation >= IS_BELOW, signs_agree = left.low >= 0 && right.low >= 0;
    unsigned possible = test->left == test->right ? EQUAL : LESS | EQUAL | GREATER;
    if (!is_unsigned || signs_agree) {
        if (left.low >= right.high) possible &= ~LESS;
        if (left.high <= right.low) possible &= ~GREATER;
        if (left.low > right.high || left.high < right.low) possible &= ~EQUAL;
    }
    EACH_FACT(fact, test->left, builder->block) {
        Relation relation = fact->predicate.relation;
        bool is_comparable = signs_agree || relation <= IS_NOT_EQUAL || (relation >= IS_BELOW) == is_unsigned;
        if (fact->right == test->right && is_comparable) possible &= orders_allowed[relation];
    }
    unsigned allowed = orders_allowed[test->predicate.relation];
    return !(possible & ~allowed) ? ALWAYS_HOLDS : !(possible & allowed) ? NEVER_HOLDS : MAY_HOLD;
}

static Verdict decide_same(const Builder *builder, const Node *left, const Node *right) {
    if (left == right) return ALWAYS_HOLDS;
    if (is_constant(left)) return NEVER_HOLDS;
    return is_number(right, 0) && type_of(builder, left).is_non_null ? NEVER_HOLDS : MAY_HOLD;
}

static bool are_disjoint(ReferenceType type, const Class *class) {
    if (type.is_exact) return true;
    bool are_plain = !class_is_interface(class) && !class_is_interface(type.class) &&
                     !(class_is_array(class) && class_is_array(type.class));
    return are_plain && !class_is_subtype(class, type.class);
}

// Takes a relation that is not negated.
static Verdict decide_type(const Builder *builder, Test *test, Relation relation) {
    Class *class = test->predicate.class;
    if (is_number(test->left, 0)) return verdict_of(relation == IS_CASTABLE);
    ReferenceType type = type_of(builder, test->left);
    test->predicate.is_non_null = type.is_non_null;
    if (relation == IS_EXACTLY) {
        if (type.is_exact) return verdict_of(type.class == class);
        return type.class && !class_is_subtype(class, type.class) ? NEVER_HOLDS : MAY_HOLD;
    }
    if (class == known.Object || (type.class && class_is_subtype(type.class, class)))
        return type.is_non_null || relation == IS_CASTABLE ? ALWAYS_HOLDS : MAY_HOLD;
    if (type.class && are_disjoint(type, class) && (type.is_non_null || relation == IS_INSTANCE)) return NEVER_HOLDS;
    if (class_has_no_subtypes(class)) test->predicate.likely_id = class->id;
    return MAY_HOLD;
}

static Verdict decide_references(const Builder *builder, Test *test) {
    Relation relation = test->predicate.relation & ~1;
    bool is_negated = test->predicate.relation & 1;
    EACH_FACT(fact, test->left, builder->block) {
        if (fact->right == test->right && fact->predicate.class == test->predicate.class &&
            (fact->predicate.relation & ~1) == (int)relation)
            return verdict_of(fact->predicate.relation == test->predicate.relation);
    }
    Verdict verdict = relation == IS_EQUAL      ? decide_same(builder, test->left, test->right)
                      : relation <= IS_CASTABLE ? decide_type(builder, test, relation)
                                                : MAY_HOLD;
    return is_negated ? opposite(verdict) : verdict;
}

static bool holds_for(Relation relation, int64_t left, int64_t right) {
    return orders_allowed[relation] & (left < right ? LESS : left == right ? EQUAL : GREATER);
}

// Looks through a number that only stands for the outcome of another test.
static bool simplify(Builder *builder, Test *test) {
    Node *left = test->left, *right = test->right;
    Relation relation = test->predicate.relation;
    if (relation >= IS_BELOW || !is_constant(right)) return false;
    if (left->operation == IR_COMPARE && right->number == 0) {
        *test = test_of(relation, left->inputs[0], left->inputs[1]);
        test->predicate.holds_if_unordered = kind_is_float(test->left->kind) && holds_for(relation, left->number, 0);
        return true;
    }
    if (left->operation == IR_SELECT && is_constant(left->inputs[2]) && is_constant(left->inputs[3])) {
        bool if_holds = holds_for(relation, left->inputs[2]->number, right->number);
        if (if_holds == holds_for(relation, left->inputs[3]->number, right->number)) return false;
        *test = if_holds ? node_test(left) : test_negated(node_test(left));
        return true;
    }
    Class *mirrored = left->operation == IR_MIRROR && is_object_constant(right) && right->reference.class == known.Class
                          ? mirror_class(deref(right->object))
                          : NULL;
    if (!mirrored || !keep_class(builder, mirrored)) return false;
    *test = type_test(relation == IS_EQUAL ? IS_EXACTLY : IS_NOT_EXACTLY, left->inputs[0], mirrored);
    return true;
}

Verdict decide(Builder *builder, Test *test) {
    do {
        bool is_comparison = test->predicate.relation <= IS_BELOW_EQUAL;
        if (is_comparison && is_constant(test->left) && !is_constant(test->right)) *test = test_swapped(*test);
    } while (simplify(builder, test));
    if (kind_is_float(test->left->kind)) return MAY_HOLD;
    return test->left->kind == KIND_REFERENCE ? decide_references(builder, test) : decide_numbers(builder, test);
}
