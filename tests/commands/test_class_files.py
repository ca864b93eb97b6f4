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
boot Damaged: threw java.lang.ClassFormatError
boot Misnamed: threw java.lang.ClassFormatError
boot Unsound: threw java.lang.VerifyError
boot Sound: ran
"""


@pytest.mark.parametrize("mode", ["-Xint", "-Xcomp"])
def test_the_specification_wins_and_the_limits_hold(rapidan, here, mode):
    (here / "boot").mkdir()
    export = "--add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED"
    assert rapidan(mode, export, "-Xbootclasspath/a:boot", "-cp", "classes", "Strict").stdout == EXPECTED
