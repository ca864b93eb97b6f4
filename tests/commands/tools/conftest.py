import contextlib
import subprocess

import oracle
import pytest


@pytest.fixture
def served(class_path_of):
    return ["-cp", class_path_of(__file__, "Served"), "Served"]


@pytest.fixture
def server(build, here, served):
    """Starts Served, and gives its process once it is ready. It must end well."""

    @contextlib.contextmanager
    def server(*flags, way="serve", code=0, before=()):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [*before, build / "rapidan", *flags, *served, way]
        with subprocess.Popen(command, cwd=here, env=oracle.ENVIRONMENT, **pipes) as process:
            try:
                while process.stdout.readline() not in ("ready\n", ""):
                    pass
                yield process
                process.said = process.communicate("", timeout=120)[0]
                assert process.returncode == code
            finally:
                process.kill()

    return server
