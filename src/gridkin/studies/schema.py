"""The JSON Schema of a study's file, for editors. It is generated from the types, which do the real checking."""

from typing import Any

from gridkin.models import definitions
from gridkin.studies.study import Study

_CELL = {"type": "array", "items": {"type": "integer", "minimum": 0}, "minItems": 2, "maxItems": 2}


def study_schema() -> dict[str, Any]:
    schema = Study.model_json_schema()
    for name, definition in definitions().items():
        scenario = definition.keys.model_json_schema()
        for part in scenario["$defs"].values():
            if cells := part.get("properties", {}).get("cells"):
                cells["items"] = {"anyOf": [_CELL, cells["items"]]}
        schema["$defs"] |= scenario.pop("$defs")
        scenario["properties"]["model"] |= {"const": name}
        scenario["required"] = ["model"]  # the rest may come from `vary` or from `sweeps`
        schema["$defs"][name] = scenario
    schema["properties"]["scenario"]["anyOf"] = [{"$ref": f"#/$defs/{name}"} for name in definitions()]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
