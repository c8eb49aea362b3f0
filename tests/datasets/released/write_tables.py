"""Pickle a table as a release reads it: python tests/datasets/released/write_tables.py

Run it with a release on the path, once, and keep the file.
"""

import pickle
import tempfile
from pathlib import Path

import pandas as pd

import coursekit
from coursekit.datasets import load_table

TABLE = """id;ward;region;fee;mass;share;age;Outcome
a1;007;NA;1.250,50;5 kg;12%;30;1
a2;012;EU;980,00;6,5 kg;40%;-999;0
a3;007;EU;2.400,25;7 kg;25%;41;1
a4;012;NA;1.100,00;8 kg;30%;52;0
"""

if __name__ == "__main__":
    pd.set_option("future.infer_string", False)  # so that an older pandas can load it too
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "train.csv")
        file.write_text(TABLE, encoding="utf-8")
        data = load_table(file, "outcome", drop=["id"], missing=[-999], keep_na=["region"])
    Path(__file__).with_name(f"table-{coursekit.__version__}.pickle").write_bytes(
        pickle.dumps(data, protocol=4)
    )
