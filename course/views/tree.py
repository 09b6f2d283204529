"""A tree of clusters."""

from collections.abc import Collection

from course.networks.clustering import Tree
from course.views.drawing.picture import Picture, label
from course.views.drawing.style import INK, POSITIVE


def draw_tree(tree: Tree, marked: Collection[str] = ()) -> Picture:
    """Similar leaves join low down. The `marked` ones are in bold blue."""
    leaves = tree.leaves
    alt = f"A tree of clusters, with its leaves in the order {', '.join(leaves)}"
    picture = Picture(alt, 11, 4.5)
    axes = picture.subplots()

    def draw(node: Tree) -> float:
        if not node.branches:
            return leaves.index(node.leaves[0])
        (a, b), (left, right) = node.branches, map(draw, node.branches)
        heights = [a.distance, node.distance, node.distance, b.distance]
        axes.plot([left, left, right, right], heights, color=INK)
        return (left + right) / 2

    draw(tree)
    axes.set_xticks(range(len(leaves)), leaves, rotation=90)
    axes.set_ylim(bottom=0)
    label(axes, "", "distance")
    for text in axes.get_xticklabels():
        if text.get_text() in marked:
            text.set(color=POSITIVE, weight="bold")
    return picture
