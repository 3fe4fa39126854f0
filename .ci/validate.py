"""Prints what a JSON Schema finds wrong with each YAML file: validate.py SCHEMA FILE..."""

import json
import sys
from pathlib import Path

from jsonschema import Draft7Validator
from ruamel.yaml import YAML


def main(schema_file: str, *files: str) -> int:
    schema = json.loads(Path(schema_file).read_text(encoding="utf-8"))
    Draft7Validator.check_schema(schema)
    validator = Draft7Validator(schema)
    # Models are YAML 1.2, in which `on` is a word. PyYAML would read it as true.
    yaml = YAML(typ="safe", pure=True)
    mistakes = [
        f"{file}: {error.json_path}: {error.message}"
        for file in files
        # An editor sees every key as text, as JSON has it.
        for error in validator.iter_errors(json.loads(json.dumps(yaml.load(Path(file)))))
    ]
    for mistake in mistakes:
        print(mistake)
    return 1 if mistakes else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
