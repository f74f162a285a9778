"""The benchmarks behind scripts/bench. Each checks that the tools agree, then prints medians."""

import os
import sys
import tempfile
from pathlib import Path

from affected import affected
from blueprints import blueprints
from commands import commands, lifecycle
from jobs import jobs
from large import entries, memory, values
from plans import existing, plan
from policies import policies
from refresh import refresh

ALL = {
    it.__name__: it
    for it in [
        plan,
        existing,
        refresh,
        policies,
        affected,
        values,
        entries,
        memory,
        commands,
        blueprints,
        lifecycle,
        jobs,
    ]
}

with tempfile.TemporaryDirectory() as folder:
    os.environ.update(
        TF_BACKEND_BASE_PATH=f"{folder}/state",
        YIAC_CACHE_DIR=f"{folder}/store",
        CHECKPOINT_DISABLE="1",
        AWS_EC2_METADATA_DISABLED="true",
        ARM_USE_MSI="false",
        HTTP_PROXY="http://127.0.0.1:9",
        HTTPS_PROXY="http://127.0.0.1:9",
        NO_PROXY="127.0.0.1",
        no_proxy="127.0.0.1",
    )
    for name in sys.argv[2:] or ALL:
        ALL[name](Path(folder))
