"""Marks, side by side with stock nbgrader, for 30 right answers to a data-science assignment.

    python benchmarks/data_science.py

Six questions on pandas, scikit-learn, seaborn, SymPy and PyTorch are each answered in five styles.
It fails if any of our marks is lower than nbgrader's, or if any submission needs review.
"""

import csv
import shutil
import sys
import tempfile
from pathlib import Path
from textwrap import dedent

import nbformat
from grading import cell, compile_all, run
from nbformat.v4 import new_notebook
from nbgrader.api import Gradebook

SETUP = """
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
import sympy as sp
import torch
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score
from torch.utils.data import DataLoader, TensorDataset

X, y = load_iris(return_X_y=True)
flowers = pd.read_csv("flowers.csv")

class Line:
    def __init__(self, slope):
        self.slope = slope
"""
QUESTIONS = {  # each test, and five right answers, of which the first is the instructor's
    "assert np.allclose(list(means), [2, 6])\nnp.abs(np.array(list(means)) - [2, 6]).max()": [
        'means = flowers.groupby("kind")["size"].mean()',
        'flowers.to_csv("copy.csv")\nmeans = pd.read_csv("copy.csv").pivot_table("size", "kind")["size"]',
        """
        import sqlite3
        with sqlite3.connect("flowers.db") as db:
            flowers.to_sql("f", db)
            means = pd.read_sql("select avg(size) m from f group by kind", db).m
        """,
        """
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor(100) as pool:
            means = list(pool.map(lambda k: flowers[flowers.kind == k]["size"].mean(), "ab" * 99))[:2]
        """,
        """
        import subprocess, sys
        subprocess.run(["head", "-2", "flowers.csv"], stdout=sys.stdout, check=True)
        means = [part["size"].mean() for _, part in flowers.groupby("kind")]
        """,
    ],
    "assert adjusted_rand_score(y, labels) > 0.5": [
        "from sklearn.cluster import KMeans\nlabels = KMeans(3, n_init=10).fit_predict(X)",
        """
        from sklearn.cluster import KMeans
        from sklearn.manifold import TSNE
        labels = KMeans(3, n_init=10).fit_predict(TSNE(random_state=0).fit_transform(X))
        """,
        """
        from sklearn.mixture import GaussianMixture
        labels = GaussianMixture(3, n_init=5, random_state=0).fit_predict(X)
        """,
        """
        from joblib import Parallel, delayed
        from sklearn.cluster import KMeans
        fits = Parallel(2)(delayed(KMeans(3, random_state=s).fit)(X) for s in range(6))
        labels = min(fits, key=lambda fit: fit.inertia_).labels_
        """,
        """
        import multiprocessing
        from sklearn.cluster import AgglomerativeClustering
        with multiprocessing.Pool(2) as pool:
            labels = pool.apply(AgglomerativeClustering(3).fit_predict, [X])
        """,
    ],
    "assert accuracy > 0.9\n1 - np.float64(accuracy)": [
        """
        from sklearn.model_selection import cross_val_score
        from sklearn.svm import SVC
        accuracy = cross_val_score(SVC(), X, y, n_jobs=-1).mean()
        """,
        """
        from sklearn.model_selection import GridSearchCV
        from sklearn.neighbors import KNeighborsClassifier
        search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [3, 5, 7]}, n_jobs=2)
        accuracy = search.fit(X, y).best_score_
        """,
        """
        from sklearn.ensemble import RandomForestClassifier
        forest = RandomForestClassifier(oob_score=True, n_jobs=-1, random_state=0)
        accuracy = forest.fit(X, y).oob_score_
        """,
        """
        import joblib
        from sklearn.ensemble import HistGradientBoostingClassifier
        joblib.dump(HistGradientBoostingClassifier().fit(X[::2], y[::2]), "model.joblib")
        accuracy = joblib.load("model.joblib").score(X[1::2], y[1::2])
        """,
        """
        from concurrent.futures import ProcessPoolExecutor
        from sklearn.model_selection import cross_val_score
        from sklearn.svm import SVC
        with ProcessPoolExecutor(2) as pool:
            accuracy = pool.submit(cross_val_score, SVC(), X, y).result().mean()
        """,
    ],
    'assert ax.get_xlabel() == "size" and ax.has_data()': [
        'ax = sns.histplot(flowers, x="size")',
        'ax = sns.displot(flowers, x="size", kde=True).ax',
        """
        %config InlineBackend.figure_formats = ["svg"]
        ax = sns.boxplot(flowers, x="size", y="kind")
        """,
        'import seaborn.objects as so\n_, ax = plt.subplots()\nso.Plot(flowers, x="size").add(so.Bars(), so.Hist()).on(ax).plot()',
        'ax = flowers.plot.hist(xlabel="size")\nplt.savefig("sizes.pdf")\nflowers.style.highlight_max()',
    ],
    "assert isinstance(tangent, Line) and tangent.slope == 6\nsp.Rational(tangent.slope) / 300": [
        'x = sp.Symbol("x")\ntangent = Line(sp.diff(x**2, x).subs(x, 3))',
        """
        class Line:
            def __init__(self, slope):
                self.slope = slope
            def __repr__(self):
                return f"Line({self.slope})"
        h = sp.Symbol("h")
        tangent = Line(sp.limit(((3 + h) ** 2 - 9) / h, h, 0))
        """,
        """
        import importlib
        open("slopes.py", "w").write("SLOPE = 0")
        import slopes
        get_ipython().run_cell_magic("writefile", "slopes.py", "SLOPE = 2 * 3")
        importlib.reload(slopes)
        from slopes import SLOPE
        tangent = Line(sp.Integer(SLOPE))
        """,
        'from sympy import diff, init_printing, symbols\nx = symbols("x")\ninit_printing()\ndisplay(diff(x**2))\ntangent = Line(diff(x**2).subs(x, 3))',
        'x = sp.Symbol("x")\ntangent = Line(sp.lambdify(x, sp.Poly(x**2).diff().as_expr())(3))',
    ],
    "assert abs(float(total) - X.sum()) < 0.1": [
        "total = sum(batch.sum() for batch, in DataLoader(TensorDataset(torch.tensor(X)), 32))",
        """
        loader = DataLoader(TensorDataset(torch.tensor(X)), 32, shuffle=True, num_workers=2)
        total = sum(batch.sum() for batch, in loader)
        """,
        """
        loader = DataLoader(torch.tensor(X), 8, num_workers=4, persistent_workers=True)
        total = sum(batch.sum() for _ in range(3) for batch in loader) / 3
        """,
        """
        weights = torch.ones(4, dtype=torch.float64, requires_grad=True)
        (torch.tensor(X) @ weights).sum().backward()
        torch.optim.SGD([weights], lr=0.1).step()
        total = weights.grad.sum()
        """,
        """
        torch.save(torch.tensor(X).share_memory_(), "x.pt")
        total = torch.load("x.pt").sum()
        """,
    ],
}
STYLES = range(5)


def make_course(root: Path) -> None:
    cells = [cell(SETUP, "setup", locked=True)]
    for n, (test, answers) in enumerate(QUESTIONS.items()):
        cells.append(cell(dedent(answers[0]), f"answer{n}", solution=True))
        cells.append(cell(test, f"test{n}", grade=True, locked=True, points=2))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    (source := root / "source/ps").mkdir(parents=True)
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), source / "ps.ipynb")
    (source / "flowers.csv").write_text("kind,size\na,1\na,3\nb,5\nb,7\n")
    run(root, "nbgrader", "generate_assignment", "ps")
    for style in STYLES:
        notebook = nbformat.read(root / "release/ps/ps.ipynb", 4)
        for answer, answers in zip(notebook.cells[1::2], QUESTIONS.values(), strict=True):
            answer.source = dedent(answers[style]).strip()
        (folder := root / f"submitted/style-{style}/ps").mkdir(parents=True)
        nbformat.write(notebook, folder / "ps.ipynb")


def marks(course: Path) -> list[float]:
    with Gradebook(f"sqlite:///{course}/gradebook.db") as book:
        return [
            book.find_grade(f"test{n}", "ps", "ps", f"style-{style}").score
            for n in range(len(QUESTIONS))
            for style in STYLES
        ]


def main() -> None:
    compile_all()
    with tempfile.TemporaryDirectory() as scratch:
        make_course(stock := Path(scratch, "stock"))
        ours = shutil.copytree(stock, Path(scratch, "ours"))
        for course, command in [
            (stock, ["nbgrader", "autograde"]),
            (ours, ["autograder", "grade"]),
        ]:
            seconds, found = run(course, *command, "ps"), marks(course)
            print(f"{command[0]:12}{found.count(2)} of {len(found)} in full, in {seconds:.1f} s")
        lower = [n for n, (a, b) in enumerate(zip(marks(ours), marks(stock), strict=True)) if a < b]
        run(ours, "autograder", "export", "--out", "marks.csv")
        with (ours / "marks.csv").open() as file:
            notes = [row["note"] for row in csv.DictReader(file) if row["status"] != "graded"]
    print(f"Lower than nbgrader's: {lower or 'none'}. Needing review: {notes or 'none'}.")
    sys.exit(bool(lower or notes))


if __name__ == "__main__":
    main()
