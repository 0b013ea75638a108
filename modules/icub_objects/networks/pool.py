"""Using several cores for work on files. The networks and kernels let go of the GIL."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

_CORES = min(4, os.process_cpu_count() or 1)  # more would only wait for the GIL


def side_by_side[A, B](
    work: Callable[[A], B], items: Iterable[A], threads: int = _CORES
) -> Iterator[B]:
    """As `map`, and unlike an executor's it reads only a few items ahead."""
    pool, waiting = ThreadPoolExecutor(threads), deque[Future[B]]()
    try:
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > 2 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
