"""On a Dask cluster of processes."""

import re

import pandas
import pytest

import fastaoc
from support import PASSES, PATROL, ROOT, SAMPLES, not_under_wine

pytestmark = [not_under_wine, pytest.mark.xdist_group("dask")]


@pytest.fixture(scope="module")
def client():
    from distributed import Client, LocalCluster

    options = {"n_workers": 2, "threads_per_worker": 2, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        yield client


def test_answers_and_errors_come_back(client):
    texts = [text for text, *_ in SAMPLES.values()]
    *good, bad = client.map(fastaoc.solve, [*texts, b"^^"], threads=1)
    assert client.gather(good) == [fastaoc.Answer(name, *s[1:]) for name, s in SAMPLES.items()]
    assert (type(bad.exception()), bad.exception().column) == (fastaoc.InputError, 2)


def test_the_manuals_recipe(client, in_tmp):
    import dask.dataframe

    (recipe,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    texts = pandas.DataFrame({"text": [PATROL.decode(), None, PASSES.decode(), "junk"] * 5})
    dask.dataframe.from_pandas(texts, npartitions=4).to_parquet(in_tmp / "inputs.parquet")
    exec(recipe, names := {})
    assert names["answers"]["part2"].fillna(-1).tolist() == [1, -1, 358, -1] * 5
    assert names["answers"].index.tolist() == list(range(20))
