"""Genomes on disk: our own versioned JSON, and Picbreeder's files."""

import json
from pathlib import Path
from typing import Any

from course.evolution import picbreeder
from course.evolution.genome import Genome, Links
from course.reading import read_bytes, to_text

FORMAT, VERSION = "neural-agents-genome", 1
MAX_BYTES, MAX_NODES, MAX_LINKS = 2_000_000, 500, 5_000


def save_genome(genome: Genome, path: Path | str) -> None:
    data = {
        "format": FORMAT,
        "version": VERSION,
        "inputs": genome.inputs,
        "outputs": genome.outputs,
        "recurrent": genome.recurrent,
        "nodes": [{"node": node, "function": name} for node, name in genome.functions.items()],
        "links": [
            {"innovation": n, "source": a, "target": b, "weight": float(w), "enabled": bool(on)}
            for n, (a, b, w, on) in genome.links.items()
        ],
    }
    Path(path).write_text(json.dumps(data, indent=1) + "\n", encoding="utf-8")


def load_genome(path: Path | str) -> Genome:
    """Our JSON, or a Picbreeder genome, zipped or not. The contents decide, not the name."""
    try:
        data = read_bytes(path, MAX_BYTES)
        text = to_text(picbreeder.unzip(data, MAX_BYTES) if data.startswith(b"PK") else data)
        genome = picbreeder.parse(text.strip()) if text.lstrip()[:1] == "<" else _parse(text)
        if len(genome.given) + len(genome.functions) > MAX_NODES or len(genome.links) > MAX_LINKS:
            raise ValueError(f"it has more than {MAX_NODES} nodes or {MAX_LINKS:,} links")
        return genome.checked()
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{path} cannot be used as a genome: {error}") from None


def _parse(text: str) -> Genome:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is neither JSON nor a Picbreeder file ({error})") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValueError(f'its JSON lacks "format": "{FORMAT}"')
    if (version := _field(data, "version", int)) != VERSION:
        raise ValueError(f"it is of version {version}, and this package reads version {VERSION}")
    inputs, outputs, nodes, genes = (
        _field(data, key, list) for key in ("inputs", "outputs", "nodes", "links")
    )
    if not (inputs and outputs and all(isinstance(name, str) for name in inputs + outputs)):
        raise ValueError('"inputs" and "outputs" must each list at least one name')
    functions = {_field(node, "node", int): _field(node, "function", str) for node in nodes}
    links: Links = {
        _field(gene, "innovation", int): (
            _field(gene, "source", int),
            _field(gene, "target", int),
            float(_field(gene, "weight", float, int)),
            _field(gene, "enabled", bool),
        )
        for gene in genes
    }
    if len(functions) < len(nodes) or len(links) < len(genes):
        raise ValueError("two nodes, or two links, have the same number")
    return Genome(tuple(inputs), tuple(outputs), functions, links, _field(data, "recurrent", bool))


def _field(record: Any, key: str, *kinds: type) -> Any:
    if not isinstance(record, dict) or type(record.get(key)) not in kinds:
        raise ValueError(f'"{key}" is missing or is not of type {kinds[0].__name__}')
    return record[key]
