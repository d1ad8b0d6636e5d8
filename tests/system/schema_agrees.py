"""Gives the JSON Schema and `lapse` the same scenarios, and fails if they judge one differently."""
import json
import subprocess
import sys
from pathlib import Path

import jsonschema
import yaml

# Each is in range wherever its form is right, as a schema cannot judge the range of text.
VALUES = """5|0|-5|1.5|true|null|[]|{}|soon|5s|5 S|.5m|1m30s|1h 30min|1m30|1m s|5kb|2k|1k5|5kb/s|2%|20ppm
|-5s|+5s|{offset: 1s}|{ofset: 1s}""".replace("\n", "").split("|")
PLACES = [
    "steps: [sleep: VALUE]",
    "steps: [{sync: b, within: VALUE}]",
    "steps: [clock: {b: VALUE}]",
    "steps: [clock: {b: {drift: VALUE}}]",
    "steps: [link: VALUE]",
    "steps: [link: {from: a, to: b, rate: VALUE}]",
    "steps: [{sync: b, may_fail: VALUE}]",
    "steps: [{sync: b, say: VALUE}]",
    "steps: [fill: {at: a, keys: 1, size: VALUE}]",
]

schema = json.loads(subprocess.check_output(["lapse", "reference", "schema"]))
validator = jsonschema.Draft7Validator(schema)
disagreements = []
for place in PLACES:
    for value in VALUES:
        line = place.replace("VALUE", value)
        text = "nodes: {a: {}, b: {replicaof: a}}\n" + line + "\n"
        Path("s.yaml").write_text(text)
        # The second operand is refused, so nothing runs.
        ran = subprocess.run(["lapse", "run", "s.yaml", "./none"], capture_output=True, text=True)
        is_read = "./none" in ran.stderr
        if is_read != validator.is_valid(yaml.safe_load(text)):
            disagreements.append(f"{line}: only {'lapse' if is_read else 'the schema'} accepts it")
sys.exit("\n".join(disagreements) or None)
