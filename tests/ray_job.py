"""A Ray Data job on two local workers. `test_distributed.py` runs it: ray_job.py IN.parquet OUT.parquet RAY_FOLDER"""

import os
import sys
from unittest import mock

import pyarrow
import ray
from pyarrow import parquet

from idiomsmith import distributed
from idiomsmith.models import cache
from idiomsmith.models.onnx import session


class Traced(distributed.VerbMapper):
    """Says which process took each row, and which models it has loaded so far."""

    def __init__(self, *arguments, **settings):
        self.calls, self.prepare = 0, mock.patch.object(cache, "prepare", wraps=cache.prepare).start()
        super().__init__(*arguments, **settings)

    def __call__(self, batch):
        table = super().__call__(batch)
        self.calls += 1
        loads = sorted(call.args[0].name for call in self.prepare.call_args_list)
        trace = {"pid": os.getpid(), "call": self.calls, "loads": " ".join(loads), "threads": session.threads()}
        return table.append_column("trace", pyarrow.array([trace] * len(table)))


def main(source, target, folder):
    ray.init(
        address="local",
        num_cpus=2,
        num_gpus=0,
        resources={"TPU": 0},  # a TPU's type is asked of Google's metadata server
        include_dashboard=False,
        log_to_driver=False,
        object_store_memory=100 * 2**20,
        _temp_dir=folder,
    )
    try:
        assert [node["NodeManagerAddress"] for node in ray.nodes()] in (["127.0.0.1"], ["::1"])
        ray.data.DataContext.get_current().execution_options.preserve_order = True
        ray.data.DataContext.get_current().wait_for_min_actors_s = 300  # or the first to start may take every batch
        table = parquet.read_table(source)
        rows = ray.data.from_arrow([table.slice(at, 4) for at in range(0, len(table), 4)])
        distributed.VerbMapper = Traced
        done = distributed.map_verb(rows, "metaphor", workers=2, batch_size=4, json=True, top=2)
        parquet.write_table(pyarrow.concat_tables(done.iter_batches(batch_format="pyarrow")), target)
    finally:
        ray.shutdown()


if __name__ == "__main__":
    main(*sys.argv[1:])
