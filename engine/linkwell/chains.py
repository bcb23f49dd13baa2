"""How two records are connected, for messages that show it."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable
from typing import TypeVar

Step = TypeVar("Step")


def shortest_chain(
    steps: Iterable[tuple[Hashable, Hashable, Step]], start: Hashable, end: Hashable
) -> list[Step]:
    """Return the fewest steps that lead from `start` to `end`, or none if there is no way.

    >>> shortest_chain([(1, 2, "a"), (2, 3, "b"), (3, 4, "c"), (2, 4, "d")], 1, 4)
    ['a', 'd']
    """
    leaving = defaultdict(list)
    for here, there, step in steps:
        leaving[here].append((there, step))
    chains: dict[Hashable, list[Step]] = {start: []}
    waiting = deque([start])
    while waiting and end not in chains:
        for there, step in leaving[here := waiting.popleft()]:
            if there not in chains:
                chains[there] = [*chains[here], step]
                waiting.append(there)
    return chains.get(end, [])
