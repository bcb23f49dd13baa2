"""Judge pairs in a browser."""

from collections.abc import Iterator
from contextlib import contextmanager

from linkwell.api.opening import Linkage, check_built, kept_in, published
from linkwell.result import Result
from linkwell.reviewing.reviewer import Queue, Reviewer
from linkwell.reviewing.server import ReviewServer
from linkwell.run import Tables
from linkwell.spec import load_spec
from linkwell.warehouses import Database, connect


def review(
    spec: Linkage = "linkwell.yml",
    *,
    database: Database = None,
    audit: bool = False,
    port: int = 0,
) -> ReviewServer:
    """Start the review page in the background. Open the server's `url`, and `close` it when done.

    Args:
        spec: A spec, or the result of `build` or `link`.
        database: Takes the place of the spec's.
        audit: Offer a random sample of the links, and not the pairs that teach the model most.
        port: The port on 127.0.0.1. The default is any free one.
    """
    if isinstance(spec, Result):
        spec, database = spec.spec, spec.database if database is None else database
    loaded = load_spec(spec)
    database = kept_in(loaded, database, "verdicts")
    check_built(database, loaded)

    @contextmanager
    def opening() -> Iterator[Tables]:
        with connect(database, loaded.target_schema) as warehouse:
            yield published(warehouse)

    queue: Queue = "audit" if audit else "teach"
    return ReviewServer(Reviewer(opening, queue), loaded.name, port)
