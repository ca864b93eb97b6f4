"""What the VM tells the class library about the command line."""

import os
import zipfile

import pytest

ORIGINS = ["-cp", "classes", "Origins"]


@pytest.mark.parametrize("encoding, text", [("ISO-8859-1", "été"), ("KOI8-R", "лето")])
def test_a_property_is_in_the_encoding_of_the_locale(like_java, run, here, encoding, text):
    run("localedef", "--force", "-i", "POSIX", "-f", encoding, here / "legacy", code=None)
    option = "-Dkey=" + os.fsdecode(text.encode(encoding))
    done = like_java(option, *ORIGINS, env={"LOCPATH": str(here), "LC_ALL": "legacy"})
    assert done.stdout == f"{[ord(each) for each in text]}\n"


def test_a_package_on_the_boot_path_has_the_manifest_of_its_own_jar(like_java, here):
    for package in ("one", "two"):
        # The class Origins under another name of the same length.
        renamed = (here / "classes/Origins.class").read_bytes().replace(b"Origins", f"{package}/Any".encode())
        with zipfile.ZipFile(here / f"{package}.jar", "w") as jar:
            jar.writestr("META-INF/MANIFEST.MF", f"Manifest-Version: 1.0\r\nImplementation-Version: {package}\r\n")
            jar.writestr(f"{package}/Any.class", renamed)
    done = like_java("-Xbootclasspath/a:one.jar:two.jar", *ORIGINS, "two.Any", "one.Any")
    assert done.stdout == "[]\ntwo\none\n"
