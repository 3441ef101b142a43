import os
from pathlib import Path

os.environ["FASTAOC_CACHE_DIR"] = str(Path(__file__).parents[1] / "build" / "test-cache")
