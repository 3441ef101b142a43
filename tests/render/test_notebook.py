"""Results in a real Jupyter kernel."""

from base64 import b64decode

from jupyter_client.manager import run_kernel

from support import HANG_SECONDS, not_under_wine

CELLS = [
    "import fastaoc, functools, pandas\nfastaoc.explain(fastaoc.generate('2024/6', size=9))",
    """
@functools.cache
def seat(letters):
    return int(letters.translate(str.maketrans("FBLR", "0101")), 2)

def highest(text):
    return max(map(seat, text.split()))

rows = fastaoc.race({"<mine>": highest}, "2020/5", engines=["tuned"], budget=0.1)
rows
""",
    "sorted(pandas.DataFrame(rows).dropna(subset='rank')['name'])",
    "fastaoc.verify(highest, '2020/5', budget=0.1)",
]


@not_under_wine
def test_results_show_themselves(tmp_path):
    shown = []

    def keep(message):
        assert message["msg_type"] != "error", message["content"]
        shown.extend([message["content"]["data"]] if "data" in message["content"] else [])

    with run_kernel(cwd=tmp_path) as kernel:
        for cell in CELLS:
            kernel.execute_interactive(cell, output_hook=keep, timeout=HANG_SECONDS)
    picture, table, names, verdict = shown
    assert b64decode(picture["image/png"]).startswith(b"\x89PNG")
    assert "<td>&lt;mine&gt;</td>" in table["text/html"].replace(" ", "")
    assert names["text/plain"] == "['<mine>', 'tuned', 'tuned, solve_many']"
    assert verdict["text/plain"].startswith("2020/5: right")
