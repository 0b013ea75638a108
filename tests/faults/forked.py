"""What a forked process runs."""

import os
import sys

from icub_objects.learning import learner, snapshot
from icub_objects.learning.settings import MODULE


def classifier(memory, environment):
    """The real executable, with a snapshot kept from the first lesson on."""
    os.environ.update(environment)
    snapshot.FEWEST_PICTURES = learner._MOST_UNSAVED = 1
    sys.argv = ["rlsClassifier", "--memory", str(memory)]
    MODULE.main()
