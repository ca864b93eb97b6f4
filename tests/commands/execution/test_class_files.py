"""What docs/compatibility.md says of class files, where `java` cannot be the oracle."""

import pytest

EXPECTED = """\
before its class is there: threw java.lang.NoClassDefFoundError <- java.lang.ClassNotFoundException
after its class is there: threw java.lang.NoClassDefFoundError <- java.lang.ClassNotFoundException
an odd name in version 45: class Old
a lattice of interfaces: null
12 levels of subroutines: kept
13 levels of subroutines: threw java.lang.VerifyError
a hidden name of 65516: 65535
a hidden name of 65517: threw java.lang.ClassFormatError
unbalanced locks: [held held held free refused refused]
bootstrap calls: 2 [java.lang.AssertionError: no]
bootstrap calls: 2 [Strict$Odd: number 7]
bootstrap calls: 4 [java.lang.StackOverflowError]
boot Damaged: threw java.lang.ClassFormatError
boot Misnamed: threw java.lang.ClassFormatError
boot Unsound: threw java.lang.VerifyError
boot Sound: ran
"""
CLASS_PATH = "classes:/usr/share/java/asm.jar"


@pytest.mark.parametrize("mode", ["-Xint", "-Xcomp"])
def test_the_specification_wins_and_the_limits_hold(rapidan, here, mode):
    (here / "boot").mkdir()
    assert rapidan(mode, "-Xbootclasspath/a:boot", "-cp", CLASS_PATH, "Strict").stdout == EXPECTED


def test_a_small_class_cannot_take_vast_memory(rapidan, without_sanitizer):
    printed = rapidan("-Xss8m", "-XX:MaxMetaspaceSize=32m", "-cp", CLASS_PATH, "Vast").stdout
    *outcomes, metadata_mebibytes, process_mebibytes = printed.splitlines()
    null = "threw java.lang.NullPointerException: Cannot read the array length"
    assert outcomes == [
        "many blocks in a vast frame: threw java.lang.VerifyError",
        "many blocks in a vast frame: threw java.lang.VerifyError",
        "few blocks in a vast frame: ran",
        "many blocks in a small frame: ran",
        "slot maps: Metaspace, and then it ran",
        f'null under 500: {null} because "null" is null',
        f"null under 40000: {null}",
        "long messages: 51",
    ]
    assert int(metadata_mebibytes) <= 32 and int(process_mebibytes) < 300
