"""Commands that measure the product beside its peers: `python -m benchmarks.NAME --help`."""

from icub_objects.ports.spec import use_one_thread

use_one_thread()
