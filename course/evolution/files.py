"""Genomes on disk. The formats are in `course.files`."""

from pathlib import Path

from course.evolution.genome import Genome
from course.files.genomes import Genes, read_genes, write_genes


def save_genome(genome: Genome, path: Path | str) -> None:
    """Write a genome as JSON, which `load_genome` reads."""
    genes = Genes(genome.inputs, genome.outputs, genome.functions, genome.links, genome.recurrent)
    write_genes(genes, path)


def load_genome(path: Path | str) -> Genome:
    """Our JSON, or a Picbreeder genome, zipped or not. The contents decide, not the name."""
    try:
        return Genome(*read_genes(path)).checked()
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{path} cannot be used as a genome: {error}") from None
