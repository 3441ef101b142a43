"""A folder that is named like a Parquet file, as Dask, Spark and pyarrow write them."""

import os
from urllib.parse import unquote

NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"

Partition = dict[str, str | None]  # the columns that a part's path gives, as in year=2024/0.parquet


def parts_among(files: list[str], top: str) -> dict[str, Partition]:
    """In order, with 2 before 10. A writer's own files begin with _ or a dot, and are no parts."""
    parts = {}
    for file in sorted(files, key=lambda file: (os.path.dirname(file), len(file), file)):
        *folders, name = os.path.relpath(file, top).split(os.sep)
        if not any(each.startswith(("_", ".")) and "=" not in each for each in (*folders, name)):
            pairs = (map(unquote, folder.split("=", 1)) for folder in folders if "=" in folder)
            parts[file] = {key: None if value == NULL_PARTITION else value for key, value in pairs}
    return parts
