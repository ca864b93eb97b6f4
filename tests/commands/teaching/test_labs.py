"""Each lab passes with the real function, and explains an empty body and some plausible wrong answers."""

import json
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[3] / "labs"))
import lab as labs  # noqa: E402

# For each lab: the check that must fail, some text of the real file, and what a student might write in its place.
CAS = "header_try_replace(object, header, header_forwarding_to(copy))"
HEALING = "return probes_follow_objects() ? probe_evacuate_and_heal(slot, address) : evacuate_and_heal(slot, address);"
LOGGING = "{ snapshot_keep_alive(slot_read(slot)); }"
BUDGETS = "DEFERRED_SEEN_PER_SAFEPOINT, DEFERRED_BYTES_PER_SAFEPOINT)"
MISTAKES = {
    "marking-barrier": [
        ("snapshot", LOGGING, "{ if (in_collection_set(slot_read(slot))) snapshot_keep_alive(slot_read(slot)); }"),
        (
            "children",
            LOGGING,
            "{ uintptr_t o = slot_read(slot); if (o) word_set_bits(mark_word(o, STRENGTH_STRONG), mark_bit(o)); }",
        ),
    ],
    "copy-race": [
        ("one-copy", CAS, "word_store((AtomicWord *)object, header_forwarding_to(copy).bits), true"),
        ("one-copy", "buffer->top = copy;\n    return forwarding_resolve(object);", "{}\n    return copy;"),
        ("stays", "byte_store(&region->has_stays, true);", ""),
    ],
    "load-barrier": [
        ("to-space", HEALING, "return forwarding_resolve(address);"),
        ("no-lost-store", HEALING, "slot_write(slot, address = evacuate(address));\nreturn address;"),
    ],
    "weak-references": [
        ("revives", "&& escapes) snapshot_keep_alive(address);", "&& escapes) {}"),
        ("hides-the-dead", "barriers & BARRIER_WEAK &&", "false &&"),
        (
            "phase-first",
            "    if (!barriers || !address)",
            "    barriers = byte_load(&gc_barriers);\n    if (!barriers || !address)",
        ),
    ],
    "remembered-set": [
        ("handles", "remember_handle(HANDLE_STRONG, slot);", "return;"),
        ("old-to-young", "slot_set_add(&gc_remembered, slot);", "slot_set_add(&gc_remembered, (Slot *)object);"),
    ],
    "dependency": [
        ("keeps", "handle_area_add(&from->handles, holder);", ""),
        ("hidden", "to->kind == CLD_WEAK_HIDDEN ? class_mirror(class_element(target)) :", ""),
        ("needless", "if (is_ancestor(to, from))", "if (false)"),
    ],
    "direct-closure": [
        (
            "heals",
            "nmethod_heal_with(nmethods[i], guard, key, code_root_evacuate_and_update)",
            "u32_store(&nmethods[i]->guard, key)",
        ),
        ("dies", "if (guard != key)", "if (guard != key && !nmethod_has_dead_oop(nmethods[i]))"),
    ],
    "cleanup-budget": [
        ("a-few-each-time", BUDGETS, "SIZE_MAX, SIZE_MAX)"),
        ("bytes", BUDGETS, "DEFERRED_SEEN_PER_SAFEPOINT, SIZE_MAX)"),
    ],
    "collection-set": [
        ("pays", "            break;\n        *gain_bytes", "            continue;\n        *gain_bytes"),
        ("pays", "for (; count < survey->movable.count; count++)", "for (; count < 8; count++)"),
    ],
}


def failures(folder):
    _, marks = labs.grade(folder)
    failed = {mark.check: mark for mark in marks if not mark.passed}
    assert all(mark.explanation and mark.evidence for mark in failed.values())
    assert (folder / labs.RECORDING).exists() == bool(failed)
    assert not failed or '"ending":"unfinished"' not in (folder / labs.RECORDING).read_text()
    return failed


def test_each_lab_grades_right_and_wrong_answers(run, top, tmp_path):
    """One test, since the copy takes longer to build than all its labs take to grade."""
    folder = tmp_path / "my lab"
    assert (
        "write gc_log_overwritten()"
        in run(top / "dev", "lab", "start", "marking-barrier", "my lab", timeout=600).stdout
    )
    assert "// LAB: Marking is under way" in (folder / "gc/barriers.c").read_text()
    assert "FAIL snapshot\n     An object was lost" in run(folder / "dev", "lab", "check", code=1).stdout
    assert "already in use" in run(top / "dev", "lab", "start", "copy-race", folder, code=2).stderr
    (folder / "gc/barriers.c").write_text("not C")
    assert "gc/barriers.c:1" in run(folder / "dev", "lab", "check", code=2).stderr
    (folder / "gc/barriers.c").write_text((top / "gc/barriers.c").read_text())
    marks = json.loads(run(folder / "dev", "lab", "check", "--json").stdout)
    assert (marks["version"], marks["passed"], len(marks["checks"])) == (1, True, 2)

    assert sorted(MISTAKES) == labs.NAMES
    unnoticed = []
    for lab in map(labs.read_lab, labs.NAMES):
        path, real = folder / lab.file, (top / lab.file).read_text()
        labs.begin(folder, lab)
        assert lab.checks[0].name in failures(folder), lab.name
        for check, old, new in MISTAKES[lab.name]:
            assert real.count(old) == 1, old
            path.write_text(real.replace(old, new))
            unnoticed += [] if check in failures(folder) else [(lab.name, new)]
        path.write_text(real)
        assert not failures(folder), lab.name
    assert not unnoticed
