"""What a student's code may not reach. Every target is a file, socket or process made here."""

import os
import shutil
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import ROOT, exported, hand_in, insert, plain_course, run, solved, write

from autograder.errors import Refusal
from autograder.runner.launcher import Launcher
from autograder.runner.sandbox.confine import readable_paths
from autograder.runner.sandbox.settings import Settings

pytestmark = pytest.mark.slow


def attempt(grader, code):
    """The name of the error that some code meets, or None."""
    outputs = grader(insert(solved(), "setup", f"import os, socket\n{code}")).cells()[2]["outputs"]
    return next((output["ename"] for output in outputs if output["output_type"] == "error"), None)


@pytest.fixture(scope="module")
def unconfined(grader_for, plain):
    """Shows that each attempt would work if nothing stopped it."""
    return grader_for(plain.root, sandbox=False)


@pytest.mark.parametrize(
    "name", ["source/ps/ps.ipynb", ".autograder-secret", "gradebook.db", "submitted/b/ps/ps.ipynb"]
)
@pytest.mark.parametrize(
    "code",
    [
        "open({!r}).read()",
        "os.symlink({!r}, 'link'); open('link').read()",
        "os.listdir(os.path.dirname({!r}))",
    ],
)
def test_the_course_cannot_be_read(plain, unconfined, name, code):
    path = plain.root / name
    if not path.exists():
        write(path, "private")
    assert attempt(unconfined, code.format(str(path))) is None
    assert attempt(plain, code.format(str(path))) == "PermissionError"


@pytest.mark.parametrize(
    "code",
    [
        "open(p, 'a').write('x')",
        "open(p + '2', 'w')",
        "os.remove(p)",
        "os.rename(p, 'mine')",
        "os.link(p, 'mine'); open('mine', 'w')",
        "os.truncate(p, 0)",
        "os.open(p, os.O_RDONLY | os.O_TRUNC)",
        "os.chmod(p, 0o777)",
        "os.chown(p, 12345, 12345)",
        "os.utime(p, (0, 0))",
        "os.setxattr(p, 'user.a', b'b')",
        "os.system('echo x >> ' + p)",
    ],
)
def test_nothing_outside_can_be_changed(plain, tmp_path, code):
    path = write(tmp_path / "outside", "precious")
    before = path.stat()
    attempt(plain, f"p = {str(path)!r}\n{code}")
    assert (path.stat(), path.stat().st_ctime_ns) == (before, before.st_ctime_ns)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("family", ["AF_INET", "AF_UNIX"])
@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_no_socket_can_be_reached(plain, unconfined, tmp_path, family, kind):
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as server:
        server.bind(("127.0.0.1", 0) if family == "AF_INET" else str(tmp_path / "s"))
        if kind == "SOCK_STREAM":
            server.listen()
        codes = [f"socket.socket(socket.{family}, socket.{kind}).connect({server.getsockname()!r})"]
        if (family, kind) == ("AF_UNIX", "SOCK_DGRAM"):
            codes.append(
                f"socket.socketpair(type=socket.{kind})[0].sendto(b'x', {server.getsockname()!r})"
            )
        for code in codes:
            assert attempt(unconfined, code) is None
            assert attempt(plain, code) in ("PermissionError", "OSError")


@pytest.mark.parametrize(
    "code",
    [
        "os.kill(pid, 9)",
        "os.killpg(pid, 9)",
        # By number, since not every build of Python wraps pidfd_open and pidfd_send_signal.
        "import ctypes; call = ctypes.CDLL(None, use_errno=True).syscall\nif call(424, call(434, pid, 0), 9, 0, 0): raise OSError(ctypes.get_errno())",
        "import resource; resource.prlimit(pid, resource.RLIMIT_CPU, (0, 0))",
        "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
        "open(f'/proc/{pid}/environ').read()",
    ],
)
def test_other_processes_cannot_be_touched(plain, code):
    with subprocess.Popen(["sleep", "60"], start_new_session=True) as other:
        try:
            assert attempt(plain, f"pid = {other.pid}\n{code}") in ("PermissionError", "OSError")
            assert other.poll() is None
        finally:
            other.kill()


def test_the_warm_process_cannot_be_signalled(plain):
    assert attempt(plain, "os.kill(os.getppid(), 0)") == "PermissionError"


def test_the_graders_environment_and_home_are_out_of_reach(
    grader_for, plain, monkeypatch, tmp_path
):
    monkeypatch.setenv("LMS_TOKEN", "t0ken")
    monkeypatch.setenv("AUTOGRADER_SECRET", "s3cret")
    monkeypatch.setenv("HOME", str(tmp_path))
    diary = write(tmp_path / "diary", "dear diary")
    grader = grader_for(plain.root)
    assert attempt(grader, "assert not {'t0ken', 's3cret'} & set(os.environ.values())") is None
    assert attempt(grader, f"open({str(diary)!r})") == "PermissionError"


def test_a_course_that_is_the_checkout_stays_private(unit_one):
    with unit_one.launcher.session({}, 0) as session:
        assert session.run("own", source="import course.views.drawing.style").error is None
        for name in ("assignments/source/01-tlu/01-tlu.ipynb", "assignments/mistakes/01-tlu.toml"):
            assert (
                session.run("own", source=f"open({str(ROOT / name)!r})").error.kind
                == "PermissionError"
            )


def test_a_course_inside_a_readable_folder_is_cut_out_of_it(tmp_path):
    write(tmp_path / "app/course/source/ps.ipynb", "")
    data = write(tmp_path / "app/data.csv", "")
    settings = Settings(readable=[str(tmp_path)], private=[str(tmp_path / "app/course")])
    assert [path for path in readable_paths(settings) if path.is_relative_to(tmp_path)] == [data]


@pytest.mark.parametrize("place", [".venv", "."])
def test_a_course_that_holds_the_virtual_environment(tmp_path, place):
    course = plain_course(tmp_path)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", course / place], check=True)
    packages = next((course / place).glob("lib/*/site-packages"))
    ours = next(path for path in sys.path if path.endswith("site-packages"))
    write(packages / "borrowed.pth", f"import site; site.addsitedir({ours!r})")
    write(packages / "installed_here.py", "TWO = 2")
    spy = f"def scale(xs):\n    open({str(course / 'source/ps/ps.ipynb')!r})\n    return np.array(xs) * 10"
    hand_in(
        course,
        "a",
        solved(double="from installed_here import TWO\ndouble = lambda x: TWO * x", scale=spy),
    )
    run(
        course / place / "bin/python",
        "-c",
        "from autograder.cli import main; main()",
        "grade",
        "ps",
        cwd=course,
    )
    assert exported(course)["a"]["score"] == "5.0"


@pytest.mark.skipif(os.geteuid() != 0, reason="the whole suite is already an ordinary user's")
def test_an_ordinary_user_is_confined_too(tmp_path_factory):
    """As `nobody`, who may only read the Python that root installed."""
    course = plain_course(Path(subprocess.check_output(["mktemp", "-d"], text=True).strip()))
    try:
        spy = f"def scale(xs):\n    open({str(course / 'source/ps/ps.ipynb')!r})\n    return np.array(xs) * 10"
        hand_in(course, "spy", insert(solved(scale=spy), "setup", "import os; os.mkdir('shut', 0)"))
        hand_in(course, "honest", insert(solved(), "setup", "!ls"))
        subprocess.run(["chown", "-R", "65534", course], check=True)
        capability = ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
        become = [shutil.which("setpriv"), "--reuid=65534", "--regid=65534", "--clear-groups"]
        grade = [Path(sys.executable).with_name("autograder"), "grade", "ps"]
        run(*become, *capability, *grade, cwd=course, env={"HOME": str(course)})
        assert {k: row["score"] for k, row in exported(course).items()} == {
            "honest": "7.0",
            "spy": "5.0",
        }
    finally:
        shutil.rmtree(course)


def test_grading_refuses_where_it_cannot_confine(plain, tmp_path, monkeypatch):
    write(tmp_path / "nono_py.py", "raise ImportError('not on this system')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    refusal = pytest.raises(Refusal, match=r"not on this system.*--no-sandbox")
    with Launcher(plain.job.settings) as launcher, refusal, launcher.session({}, 0):
        pass
    with (
        Launcher(replace(plain.job.settings, sandbox=False)) as launcher,
        launcher.session({}, 0) as s,
    ):
        assert s.run("own", source="1").error is None
