"""The ways to start a program, and to end one, are those of `java`."""

import shutil
import signal
import subprocess
import zipfile

import oracle
import pytest

ECHO = ["-cp", "classes", "Echo"]


def write_jar(path, manifest, classes=None, compression=zipfile.ZIP_DEFLATED, folder=""):
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w", compression) as jar:
        jar.writestr("META-INF/MANIFEST.MF", "\r\n".join(["Manifest-Version: 1.0", *manifest, ""]))
        for file in classes.iterdir() if classes else []:
            jar.write(file, folder + file.name)


@pytest.mark.parametrize(
    "arguments, code",
    [
        ([], 0),
        (["exit", "42"], 42),
        (["exit", "-1"], 255),
        (["halt", "3"], 3),
        (["throw"], 1),
        (["recurse"], 1),
        (["assert"], 0),
        (["stdin"], 0),
        (["--help", "--run", "--list", "-version", "", "two words", "世界"], 0),
    ],
)
def test_a_program_ends_as_on_java(like_java, arguments, code):
    like_java(*ECHO, *arguments, code=code, stdin="typed\n")


def test_options_reach_the_program(like_java):
    assert "asserted" in like_java("-ea", "-Dkey=a=b c", *ECHO, "assert", code=1).stderr
    assert like_java("-Xms16m", "-Xmx96m", "-Xss2m", *ECHO, "heap").stdout.endswith("96\n")
    assert like_java("--add-opens", "java.base/java.lang=ALL-UNNAMED", *ECHO, "open").stdout.endswith("true\n")


@pytest.mark.parametrize("variable", ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"])
def test_options_come_from_the_environment(like_java, variable):
    done = like_java("Echo", env={variable: "-Dkey='two words'", "CLASSPATH": "classes"})
    assert done.stdout == "[] two words\n"


def test_an_argument_file_may_have_comments_quotes_and_crlf(like_java, here):
    (here / "options").write_bytes(b'# a comment\r\n-cp classes\r\n"-Dkey=two words"\r\nEcho first\r\n')
    assert like_java("@options", "second").stdout == "[first, second] two words\n"


def test_an_options_file_stands_in_its_place(like_java, rapidan, here):
    (here / "options").write_bytes(b"-Xmx96m\r\n-Dkey='two words'\r\n")
    assert like_java("-Dkey=early", "-XX:VMOptionsFile=options", *ECHO, "heap").stdout == "[heap] two words\n96\n"
    for contents, code, words in [
        ("-Dkey=marked".encode("utf-8-sig"), 0, "[] marked"),
        ("-Dkey=wide".encode("utf-16"), 1, "must be UTF-8"),
        (b"-Dkey='open", 1, "Unmatched quote in options"),
        (b"-XX:VMOptionsFile=options", 1, "may not name another"),
    ]:
        (here / "options").write_bytes(contents)
        done = rapidan("-XX:VMOptionsFile=options", *ECHO, code=code)
        assert words in done.stdout + done.stderr
    assert "Could not open options file 'missing'" in rapidan("-XX:VMOptionsFile=missing", *ECHO, code=1).stderr


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_a_jar_runs_from_a_path_with_spaces_and_accents(like_java, here, compression):
    write_jar(here / "mes été/an app.jar", ["Main-Class: Echo"], here / "classes", compression)
    assert like_java("-jar", "mes été/an app.jar", "x").stdout == "[x] null\n"
    assert like_java("-cp", "missing:mes été/*", "Echo").stdout == "[] null\n"


def test_a_jar_in_the_zip64_format_runs(like_java, here, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 1)
    write_jar(here / "app.jar", ["Main-Class: Echo"], here / "classes")
    assert b"PK\x06\x06" in (here / "app.jar").read_bytes()
    assert like_java("-jar", "app.jar").stdout == "[] null\n"


def test_a_manifest_names_libraries_and_opens_packages(like_java, here):
    write_jar(here / "lib/echo.jar", ["Multi-Release: true"], here / "classes", folder="META-INF/versions/17/")
    write_jar(here / "app.jar", ["Main-Class: Echo", "Class-Path: lib/echo.jar", "Add-Opens: java.base/java.lang"])
    (here / "app.jar").write_bytes(b"#!/bin/sh\nexit 1\n" + (here / "app.jar").read_bytes())
    assert like_java("-jar", "app.jar", "open").stdout.endswith("true\n")


def test_a_source_file_and_a_module_run(like_java, run, jdk, here):
    (here / "app").mkdir()
    (here / "app/Main.java").write_text(
        "package app; public class Main { public static void main(String[] a) { System.out.println(a[0]); } }"
    )
    assert like_java("app/Main.java", "source").stdout == "source\n"
    (here / "module-info.java").write_text("module app {}")
    run(jdk / "bin/javac", "-d", "modules/app", "app/Main.java", "module-info.java")
    assert like_java("-p", "modules", "-m", "app/app.Main", "module").stdout == "module\n"


def test_the_version_and_help_name_the_product(rapidan):
    assert f'version "{oracle.jdk_version()}' in rapidan("-version").stderr
    assert "rapidan" in rapidan("--version").stdout.lower()
    assert "-XX:[+-]StressGC" in rapidan("--help").stdout
    assert "Usage: rapidan" in rapidan(code=1).stderr


def test_the_launcher_of_the_jdk_can_load_the_vm(run, jdk, build):
    assert "rapidan" in run(jdk / "bin/java", f"-XXaltjvm={build}", "--version").stdout.lower()


def test_tuning_flags_of_hotspot_do_not_bring_it_in(rapidan):
    done = rapidan("-server", "-Xshare:auto", "-XX:+UseG1GC", "-XX:+TieredCompilation", "--version")
    assert "rapidan" in done.stdout.lower() and "Server VM" not in done.stdout


def test_the_vm_runs_from_a_folder_with_spaces(run, build, here):
    home = here / "my été"
    home.mkdir()
    for name in ("rapidan", "libjvm.so"):
        shutil.copy(build / name, home)
    assert run(home / "rapidan", *ECHO).stdout == "[] null\n"
    assert "programs/index" in run(home / "rapidan", "--list", code=1).stderr


def test_a_java_home_of_another_version_is_passed_over(rapidan, jdk, here):
    (here / "old").mkdir()
    (here / "old/release").write_text('JAVA_VERSION="11.0.2"\n')
    done = rapidan(*ECHO, env={"JAVA_HOME": str(here / "old"), "PATH": f"{jdk}/bin"})
    assert f"JAVA_HOME is a JDK 11, and rapidan needs a JDK 17, 21 or 25. Using '{jdk}'" in done.stderr
    assert "is a JDK 11. rapidan needs a JDK 17, 21 or 25" in rapidan("--jdk=old", *ECHO, code=1).stderr


def test_the_option_comes_before_java_home_and_that_before_the_path(rapidan, jdk, each_jdk):
    version = f'version "{oracle.version_of(each_jdk)}'
    assert version in rapidan(f"--jdk={each_jdk}", "-version", env={"JAVA_HOME": str(jdk)}).stderr
    assert version in rapidan("-version", env={"JAVA_HOME": str(each_jdk), "PATH": f"{jdk}/bin"}).stderr
    assert version in rapidan("-version", env={"JAVA_HOME": "", "PATH": f"{each_jdk}/bin"}).stderr


def test_javac_and_jshell_of_each_jdk_run(rapidan, run, build, each_jdk, here):
    (here / "Sum.java").write_text("class Sum { public static void main(String[] a) { System.out.println(6 * 7); } }")
    run(each_jdk / "bin/javac", f"-J-XXaltjvm={build}", "Sum.java")
    assert rapidan(f"--jdk={each_jdk}", "Sum").stdout == "42\n"
    shell = ["-m", "jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider", "--execution=local", "-"]
    typed = 'System.out.println(System.getProperty("java.vm.name"))'
    assert "rapidan" in rapidan(f"--jdk={each_jdk}", f"-Duser.home={here}", *shell, stdin=typed).stdout


def test_a_linked_image_will_do(rapidan, run, jdk, here):
    run(jdk / "bin/jlink", "--add-modules", "java.base", "--output", "image")
    assert rapidan("--jdk=image", *ECHO).stdout == "[] null\n"


def test_flags_with_a_meaning_have_it(like_java):
    assert like_java("-XX:MaxRAM=1g", "-XX:MaxRAMPercentage=25", *ECHO, "heap").stdout.endswith("256\n")
    assert like_java("-Xms64m", "-XX:+DisableExplicitGC", *ECHO, "gc").stdout.endswith("true\n")
    assert "caught" not in like_java("-Xmx32m", "-XX:+ExitOnOutOfMemoryError", *ECHO, "exhaust", code=3).stdout


@pytest.mark.parametrize("arguments, expected", [([], "done\n"), (["keep"], "Metaspace\ndone\n")])
def test_class_metadata_stays_within_its_limit(rapidan, arguments, expected):
    assert rapidan("-XX:MaxMetaspaceSize=16m", "-cp", "classes", "Hoarder", *arguments).stdout == expected


def test_signals_dump_the_threads_and_run_the_hooks(build, here):
    command = [build / "rapidan", *ECHO, "wait"]
    with subprocess.Popen(command, cwd=here, stdout=subprocess.PIPE, text=True) as child:
        try:
            assert "waiting\n" in iter(child.stdout.readline, "")
            child.send_signal(signal.SIGQUIT)
            assert any("at Echo.main(Echo.java:" in line for line in iter(child.stdout.readline, ""))
        finally:
            child.terminate()
        assert child.stdout.read().endswith("hook\n")
    assert child.returncode == 128 + signal.SIGTERM


def test_every_bundled_program_is_listed(rapidan, top):
    listed = [line.split()[0] for line in rapidan("--list").stdout.splitlines()]
    assert sorted(listed) == sorted(source.stem for source in top.glob("programs/*.java"))


def test_a_bundled_program_takes_arguments_and_the_users_options_win(rapidan):
    assert "v3 has greeted" in rapidan("--run", "Plugins", "3").stdout
    assert "Heap Max Capacity: 64M" in rapidan("-Xlog:gc+init", "--run", "Allocation", "1").stdout
    assert "Heap Max Capacity: 48M" in rapidan("-Xlog:gc+init", "-Xmx48m", "--run", "Allocation", "1").stdout


def test_a_signed_jar_runs_with_its_signer_and_not_once_it_is_changed(like_java, run, jdk, here):
    write_jar(here / "app.jar", ["Main-Class: Echo"], here / "classes")
    store = ["-J-XX:TieredStopAtLevel=1", "-keystore", "keys.p12", "-storepass", "throwaway"]
    run(jdk / "bin/keytool", *store, "-genkeypair", "-alias", "test", "-keyalg", "EC", "-dname", "CN=rapidan test")
    run(jdk / "bin/jarsigner", *store, "app.jar", "test")
    assert like_java("-jar", "app.jar", "signer").stdout.endswith("\nCN=rapidan test\n")

    with zipfile.ZipFile(here / "app.jar") as signed, zipfile.ZipFile(here / "changed.jar", "w") as changed:
        for name in signed.namelist():
            contents = signed.read(name)
            changed.writestr(name, contents.replace(b"thrown", b"THROWN") if name == "Echo.class" else contents)
    assert "digest error for Echo.class" in like_java("-jar", "changed.jar", "signer", code=1).stderr
