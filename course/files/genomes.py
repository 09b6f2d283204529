"""Genomes on disk: our own versioned JSON, and Picbreeder's files."""

import io
import json
from pathlib import Path
from typing import Any, NamedTuple

from autograder.userfiles.text import decode, read_bytes
from autograder.userfiles.zips import BadZip, zip_entries
from course.files import picbreeder

# Version 1 differs only in calling the bipolar function "sigmoid", which `Genome` renames.
FORMAT, VERSION = "neural-agents-genome", 2
MAX_BYTES, MAX_NODES, MAX_LINKS = 2_000_000, 500, 5_000


class Genes(NamedTuple):
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    functions: dict[int, str]
    links: dict[int, tuple[int, int, float, bool]]
    recurrent: bool = False


def write_genes(genes: Genes, path: Path | str) -> None:
    data = {
        "format": FORMAT,
        "version": VERSION,
        "inputs": genes.inputs,
        "outputs": genes.outputs,
        "recurrent": genes.recurrent,
        "nodes": [{"node": node, "function": name} for node, name in genes.functions.items()],
        "links": [
            {"innovation": n, "source": a, "target": b, "weight": float(w), "enabled": bool(on)}
            for n, (a, b, w, on) in genes.links.items()
        ],
    }
    Path(path).write_text(json.dumps(data, indent=1) + "\n", encoding="utf-8")


def read_genes(path: Path | str) -> Genes:
    data = read_bytes(path, MAX_BYTES)
    text = decode(_unzipped(data) if data.startswith(b"PK") else data).text.strip()
    genes = Genes(*picbreeder.parse(text)) if text.startswith("<") else parse_json(text)
    if 1 + len(genes.inputs) + len(genes.functions) > MAX_NODES or len(genes.links) > MAX_LINKS:
        raise ValueError(f"it has more than {MAX_NODES} nodes or {MAX_LINKS:,} links")
    return genes


def _unzipped(data: bytes) -> bytes:
    try:
        # Zipping a file again on a Mac adds hidden ones.
        entries = [e for e in zip_entries(io.BytesIO(data)) if "/." not in f"/{e.path}"]
        if len(entries) != 1:
            raise ValueError(f"the zip should hold one file, but holds {len(entries)}")
        if entries[0].size > MAX_BYTES:
            raise ValueError(f"it unpacks to more than {MAX_BYTES:,} bytes")
        return entries[0].read()
    except BadZip as error:
        raise ValueError(f"the zip cannot be opened ({error})") from None


def parse_json(text: str) -> Genes:
    """From the text that `write_genes` writes."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is neither JSON nor a Picbreeder file ({error})") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValueError(f'its JSON lacks "format": "{FORMAT}"')
    if not 1 <= (version := _field(data, "version", int)) <= VERSION:
        raise ValueError(f"it is of version {version}, and this package reads 1 to {VERSION}")
    inputs, outputs, nodes, genes = (
        _field(data, key, list) for key in ("inputs", "outputs", "nodes", "links")
    )
    if not (inputs and outputs and all(isinstance(name, str) for name in inputs + outputs)):
        raise ValueError('"inputs" and "outputs" must each list at least one name')
    functions = {_field(node, "node", int): _field(node, "function", str) for node in nodes}
    links = {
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
    return Genes(tuple(inputs), tuple(outputs), functions, links, _field(data, "recurrent", bool))


def _field(record: Any, key: str, *kinds: type) -> Any:
    if not isinstance(record, dict) or type(record.get(key)) not in kinds:
        raise ValueError(f'"{key}" is missing or is not of type {kinds[0].__name__}')
    return record[key]
