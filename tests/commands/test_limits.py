"""What the system refuses is a Java error that the program survives, or else a plain refusal to start."""

import pytest


@pytest.fixture
def limited(run, build, here):
    def limited(limit, *arguments, **options):
        return run("sh", "-c", f'ulimit {limit} && exec "$@"', "sh", build / "rapidan", *arguments, **options)

    return limited


def test_running_out_of_file_descriptors(limited):
    printed = limited("-n 40", "-cp", "classes", "Greedy", "files").stdout
    assert printed == "java.io.FileNotFoundException: /dev/null (Too many open files)\ngoes on\n"


def test_running_out_of_address_space_for_threads(limited, without_sanitizer):
    printed = limited("-v 3000000", "-Xlog:disable", "-cp", "classes", "Greedy", "threads").stdout
    assert printed.startswith("java.lang.OutOfMemoryError: unable to create native thread")
    assert printed.endswith("\ngoes on\n")


@pytest.mark.parametrize("kibibytes", range(100_000, 1_700_000, 260_000))
def test_too_little_address_space_is_never_a_crash(limited, without_sanitizer, kibibytes):
    done = limited(f"-v {kibibytes}", "-Xlog:disable", "-cp", "classes", "Echo", code=None)
    is_refused = done.stdout.startswith("Error occurred during initialization of VM\n")
    has_run_out = "java.lang.OutOfMemoryError" in done.stderr
    assert (done.returncode, is_refused or has_run_out) in [(0, False), (1, True)], done.stdout + done.stderr
