import json


def schema() -> None:
    """Print the JSON Schema with which editors complete and check descriptions."""
    from fanwright.loading.json_schema import json_schema

    print(json.dumps(json_schema(), indent=1, ensure_ascii=False))
