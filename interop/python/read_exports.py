"""Reads the exports in a folder as their users would, and prints what was read as JSON."""

import json
import sys
from importlib.metadata import distribution
from pathlib import Path

from datasets import load_dataset
from jsonschema import Draft202012Validator
from transformers.utils.chat_template_utils import render_jinja_template

TEMPLATES = ["qwen3", "llama3_1", "gptoss"]

folder, schema_file = map(Path, sys.argv[1:])


def rendered(row, template):
    source = distribution("trl").locate_file(f"trl/chat_templates/{template}.jinja").read_text()
    [text], _ = render_jinja_template([row["messages"]], tools=row["tools"], chat_template=source)
    return text


def schema_errors(name):
    validator = Draft202012Validator(json.loads(schema_file.read_text()))
    return [error.message[-200:] for error in validator.iter_errors(json.loads((folder / name).read_text()))]


rows = load_dataset("json", data_files=str(folder / "chats.jsonl"), cache_dir=str(folder / "cache"), split="train")
chats = [
    {"episode": row["episode"], "seat": row["seat"], "texts": [rendered(row, template) for template in TEMPLATES]}
    for row in rows
]
errors = {name: schema_errors(name) for name in ["full.json", "compact.json", "broken.json"]}
json.dump({"chats": chats, "schemaErrors": errors}, sys.stdout)
