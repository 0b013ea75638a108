"""Commands that measure the product beside its peers: `python -m benchmarks.NAME --help`."""

import os

from icub_objects.ports.spec import use_one_thread

use_one_thread()
os.environ.setdefault("YARP_QUIET", "1")
