"""However it is installed, rapidan runs from any folder, wherever it is moved, with its sources gone."""

import re
import shutil

import pytest


def assert_works(run, prefix):
    assert "Tour" in run(prefix / "bin/rapidan", "--list", cwd="/").stdout
    assert "alive: [v2]" in run(prefix / "bin/rapidan", "--run", "Plugins", "2", cwd="/").stdout
    assert "rapidan" in run(prefix / "lib/rapidan/bin/java", "--version", cwd="/").stdout.lower()
    home = (prefix / "lib/rapidan").resolve()
    assert f"java.home = {home}\n" in run(home / "bin/java", "-XshowSettings:properties", "-version", cwd="/").stderr
    assert "rapidan" in run(home / "bin/javac", "-J-Xinternalversion", cwd="/").stdout
    assert list(prefix.glob("share/man/man1/rapidan.1*"))
    assert (prefix / "share/bash-completion/completions/rapidan").is_file()
    assert "The rapidan authors" in (prefix / "share/doc/rapidan/copyright").read_text()


def test_an_archive_made_from_a_clone_installs_anywhere(run, top, tmp_path):
    if not (top / ".git").exists():
        pytest.skip("an archive is made from a git checkout")
    run("git", "clone", "--quiet", top.as_uri(), "clone")
    run("meson", "setup", "clone/build", "clone", "-Dtests=disabled")
    run("meson", "dist", "-C", "clone/build", "--no-tests", "--formats", "gztar")
    (archive,) = tmp_path.glob("clone/build/meson-dist/*.tar.gz")
    shutil.unpack_archive(archive, tmp_path / "unpacked")
    (source,) = tmp_path.glob("unpacked/*")
    # Unoptimized, since this is about what is built and where it goes.
    options = ["-Dtests=disabled", "-Doptimization=0", "-Ddebug=false", f"--prefix={tmp_path}/first prefix"]
    run("meson", "setup", source / "any build folder", source, *options)
    run("meson", "install", "-C", source / "any build folder", timeout=600)
    shutil.rmtree(tmp_path / "clone")
    shutil.rmtree(source)
    assert_works(run, (tmp_path / "first prefix").rename(tmp_path / "moved"))


def test_the_debian_package_holds_a_working_tree(run, top, build, tmp_path):
    package = run(top / "packaging/build-deb", build, tmp_path).stdout.strip()
    depends = run("dpkg-deb", "--field", package, "Depends").stdout
    assert "openjdk-17-jre-headless" in depends and "libffi" in depends
    run("dpkg-deb", "--extract", package, "root")
    assert_works(run, tmp_path / "root/usr")


@pytest.mark.parametrize(
    "typed, offered",
    [
        ("--run Pl", ["Plugins"]),
        ("--li", ["--list"]),
        ("-Xm", ["-Xmx", "-Xms"]),
        ("-XX:+StressG", ["+StressGC"]),
        ("-XX:ConcGC", ["ConcGCThreads="]),
        ("-jar ap", []),
    ],
)
def test_bash_completes_options_and_programs(run, top, build, typed, offered):
    script = """
        source "$1"
        COMP_LINE="rapidan $3" COMP_POINT=$((8 + ${#3})) COMP_WORDBREAKS=' :='
        read -ra words <<<"$COMP_LINE"
        _rapidan "$2" "${words[-1]}" "${words[-2]}"
        echo "${COMPREPLY[@]}"
    """
    done = run("bash", "-c", script, "bash", top / "packaging/completion.bash", build / "rapidan", typed)
    assert done.stdout.split() == offered


def test_the_manual_names_only_real_options(rapidan, top):
    manual = (top / "packaging/rapidan.1").read_text().replace("\\-", "-")
    options = manual[manual.index(".SH OPTIONS") : manual.index(".SH ENVIRONMENT")]
    named = [re.sub(":[+-]", ":[+-]", word) for word in options.split() if word.startswith("-")]
    usage = rapidan("--help").stdout
    assert named and [option for option in named if option not in usage] == []
