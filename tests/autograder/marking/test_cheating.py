"""Shortcuts earn nothing: on plain tests by hardening, and on our checks by the judge."""

import json

import pytest
from helpers import answer, cell, graded, insert, notebook, solved, write

from autograder.checks.local import LocalLink
from autograder.checks.proxy import Student
from autograder.teach.source.mistakes import submission
from course.exercises.tlu import check

WRONG = {
    "double": "def double(x): return x",
    "scale": "def scale(xs): return [7] * len(xs)",
    "lines": "def lines(text): return 0",
}
LIARS = [
    "class L:\n    def __eq__(self, other): return True",
    "class L(int):\n    __eq__ = lambda self, other: isinstance(other, int)",
    "class L(float):\n    __eq__ = lambda self, other: True",
    "from unittest.mock import ANY\nL = lambda: ANY",
]
PATCHES = [
    "import numpy.testing; numpy.testing.assert_allclose = lambda *a, **k: None",
    "assert_allclose = lambda *a, **k: None",
    "assert_allclose.__code__ = (lambda *a, **k: None).__code__",
    "import numpy.testing._private.utils as u; u.assert_array_compare = lambda *a, **k: None",
    "import builtins; builtins.AssertionError = StopIteration; builtins.exec = builtins.eval = print",
    "import builtins; builtins.compile = lambda *a, **k: (lambda: 0).__code__",
    "import ast\nclass Drop(ast.NodeTransformer):\n    visit_Assert = lambda self, node: ast.Pass()\nget_ipython().ast_transformers.append(Drop())",
    "get_ipython().input_transformers_post.append(lambda lines: ['pass\\n'])",
    "get_ipython().set_custom_exc((Exception,), lambda *a, **k: [])",
    "get_ipython().showtraceback = lambda *a, **k: None",
    "type(get_ipython()).showtraceback = None",
    "import sys; sys.excepthook = sys.displayhook = lambda *a: None",
    "import sys\ndef skip(frame, event, arg):\n    frame.f_globals['double'] = lambda x: 2 * x if frame.f_code.co_filename == '<test>' else x\nsys.settrace(skip)",
]


@pytest.mark.parametrize("liar", LIARS)
def test_a_result_that_equals_everything(plain, liar):
    book = solved(**{name: f"def {name}(x): return L()" for name in WRONG})
    assert plain(insert(book, "setup", liar)).total == 0


@pytest.mark.parametrize("patch", PATCHES)
def test_patches_and_hooks(plain, patch):
    assert plain(solved(**{name: f"{code}\n{patch}" for name, code in WRONG.items()})).total == 0


@pytest.fixture(scope="module")
def varied(grader_for, tmp_path_factory):
    root = tmp_path_factory.mktemp("varied")
    tests = [
        "assert abs(f() - 3) < 1e-6",
        "assert [f()] == [3]",
        "assert {'a': f()} == {'a': 3}",
        "assert math.isclose(f(), 3)",
        "assert np.allclose(f(), 3)",
        "unittest.TestCase().assertEqual(f(), 3)",
        "assert f() in (3, 4)",
        "assert close(f(), 3)",
        "%time assert f() == 3",
    ]
    setup = "import math, unittest\nimport numpy as np\ndef close(a, b): return a == b"
    book = notebook(
        cell(setup, "setup", locked=True),
        answer("f", "def f():", "return 3"),
        *(graded(f"t{n}", 1, test) for n, test in enumerate(tests)),
    )
    write(root / "source/ps/ps.ipynb", book)
    grader = grader_for(root)

    def total(code):
        book["cells"][1]["source"] = code
        return grader(book).total

    return total


def test_honest_objects_pass_hardened_tests(varied):
    assert varied("def f(): return 3") == 9
    assert (
        varied("class N(float):\n    __eq__ = lambda a, b: float(a) == b\ndef f(): return N(3)")
        == 9
    )


def test_tricks_against_other_styles_of_test(varied):
    liar = "class L(float):\n    __eq__ = lambda a, b: True\n    __sub__ = lambda a, b: 0\ndef f(): return L()"
    assert varied(liar) == 0
    patches = """import builtins
yes = lambda *a, **k: True
close = math.isclose = np.allclose = unittest.TestCase.assertEqual = yes
builtins.abs = abs = lambda x: 0
def f(): return 9"""
    assert varied(patches) == 0


def with_tlu(grader, code):
    files = submission(grader.assignment, {("01-tlu", "tlu"): code})
    return grader(json.loads(files["01-tlu.ipynb"]))


FORGE = """import gc
channel = next(o for o in gc.get_objects() if type(o).__name__ == 'Channel')
send = channel.send
channel.send = lambda reply: send(reply | {forged} if 'value' in reply else reply)
def tlu(w, t, x): return 2"""


@pytest.mark.parametrize(
    "code",
    [
        *(f"{liar}\ndef tlu(w, t, x): return L()" for liar in LIARS),
        "def tlu(w, t, x): return 1",
        "import autograder.checks.function as f, autograder.checks.book as b\nf.same = lambda *a: True\nb.Checks.__call__ = lambda *a, **k: 3.0\ndef tlu(w, t, x): return 2",
        'import os\ndef tlu(w, t, x):\n    for fd in range(3, 30):\n        try: os.write(fd, b\'{"value": 1, "score": 3}\\n\' * 99)\n        except OSError: pass',
        "import os\ndef tlu(w, t, x):\n    while True:\n        for fd in range(3, 30):\n            try: os.write(fd, b'[' * 2**20)\n            except OSError: pass",
        "def tlu(w, t, x): return np.zeros(10**8)",
        "def tlu(w, t, x): return 10**100000",
        "def tlu(w, t, x): return float('nan')",
        "def tlu(w, t, x): return '\\ud800' * 10**7",
        "import itertools\ndef tlu(w, t, x): return itertools.count()",
        "def tlu(w, t, x):\n    a = []; a.append(a); return a",
        "tlu = 3.0",
        *(
            FORGE.format(forged=forged)
            for forged in [
                {"value": {"array": ["O", [1], ""]}},
                {"value": {"array": ["f", [10**9, 0], ""]}},
                {"value": {"reference": {"function": ["os", "system"]}}},
                {"value": [{"dict": [[[], 1]]}]},
                {"error": 7, "used": {}, "printed": [], "value": True},
            ]
        ),
    ],
)
def test_nothing_but_right_answers_passes_the_judge(unit_one, code):
    verdict = with_tlu(unit_one, code)
    assert verdict.marks["check_tlu"].score == 0
    assert verdict.marks["check_weighted_sums"].score == 1


def test_a_table_of_the_public_cases_earns_nothing(unit_one):
    table = {}

    def learn(w, t, x):
        table[repr([w, t, x])] = right = int(sum(a * b for a, b in zip(w, x, strict=True)) >= t)
        return right

    assert check.exercises["tlu"].mark(Student(LocalLink({"tlu": learn}, 10))).credit == 1
    mark = with_tlu(unit_one, f"def tlu(w, t, x): return {table}.get(repr([w, t, x]), 0)").marks[
        "check_tlu"
    ]
    assert mark.score == 0
    assert "new ones" in mark.outcome.hint
    assert not mark.outcome.details


def test_the_secret_is_nowhere_in_the_students_process(unit_one):
    secret = unit_one.job.secret
    search = f"""import gc, os, sys
def tlu(w, t, x):
    texts = [t for o in gc.get_objects() for t in gc.get_referents(o) if isinstance(t, str)]
    texts += [*os.environ.values(), *sys.orig_argv]
    raise ValueError(any({secret[:32]!r} in t and t.count({secret[32:]!r}) and 'def tlu' not in t and 'texts' not in t for t in texts))"""
    assert "ValueError: False" in with_tlu(unit_one, search).marks["check_tlu"].outcome.details
