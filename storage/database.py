"""Connections to the ledger. Commit, rollback, retries and error messages are all here."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from functools import partial, wraps
from itertools import chain, count
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar
from urllib.parse import unquote

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, InterfaceError, OperationalError

from wuglab.errors import InputError, ServiceError
from wuglab.storage.disks import is_on_network
from wuglab.storage.secrets import redact

PATIENCE_SECONDS = 600  # for a server that restarts, or a lock that another writer holds
ROWS_PER_STATEMENT = 100  # SQLite inserts these in half the time that it takes one by one
_STRUCTURE_LOCK = 0x7775676C  # any number that other users of the database are unlikely to pick
_POSTGRES_DISK_FULL = "53100"

_IMPATIENT = ContextVar("impatient", default=False)
_SHARED_TRANSACTION: ContextVar[Connection | None] = ContextVar("shared", default=None)

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Database:
    def __init__(self, address: str) -> None:
        self._address = address
        self._has_connected = False
        self.engine = _engine(address)
        self.name = unquote(redact(address, address).removeprefix("sqlite:///"))

    def run(self, work: Callable[[Connection], Result], *, write: bool) -> Result:
        """Call `work` in a transaction, and retry it while the ledger is locked or unreachable.

        `work` must therefore be safe to repeat.
        """
        if shared := _SHARED_TRANSACTION.get():
            return work(shared)
        deadline = time.monotonic() + (0 if _IMPATIENT.get() else PATIENCE_SECONDS)
        for tries in count():
            try:
                with self._transaction(write) as connection:
                    result = work(connection)
            except DBAPIError as error:
                if not self._is_temporary(error) or time.monotonic() > deadline:
                    raise self._error_for_user(error) from None
                if tries == 1:
                    logging.getLogger("wuglab").warning("Waiting for the ledger %s", self.name)
                time.sleep(0.5)
            else:
                break
        self._has_connected = True
        return result

    def together(self, steps: Sequence[Callable[[], Result]]) -> list[Result]:
        """Call functions that write to this ledger, all in one transaction, which saves time."""

        def work(connection: Connection) -> list[Result]:
            before = _SHARED_TRANSACTION.set(connection)
            try:
                return [step() for step in steps]
            finally:
                _SHARED_TRANSACTION.reset(before)

        return self.run(work, write=True) if steps else []

    @contextmanager
    def impatient(self) -> Iterator[None]:
        """Within the block, this thread's transactions fail at once and are not retried."""
        before = _IMPATIENT.set(True)
        try:
            yield
        finally:
            _IMPATIENT.reset(before)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[Connection]:
        with self.engine.begin() as connection:
            if self.engine.name == "sqlite":
                # A reader that turns writer fails at once if it must wait; this waits its turn.
                connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
            elif write:  # so that a wait for a suspended driver's lock is announced, and ends
                connection.exec_driver_sql("SET LOCAL lock_timeout = '5s'")
            yield connection

    def _is_temporary(self, error: DBAPIError) -> bool:
        if self.engine.name == "sqlite":
            return "locked" in str(error.orig)
        broken = isinstance(error, OperationalError | InterfaceError)
        full = getattr(error.orig, "sqlstate", None) == _POSTGRES_DISK_FULL
        return self._has_connected and broken and not full

    def _error_for_user(self, error: DBAPIError) -> Exception:
        cause = redact(str(error.orig).strip().partition("\n")[0], self._address)
        if any(sign in cause for sign in ("is full", "I/O error", "No space")):
            return ServiceError(
                f"the disk of the ledger {self.name} is full or failing ({cause}). Finished "
                "trials are safe. Free some space, and run the same command again."
            )
        if not self._has_connected:
            return InputError(f"cannot open the ledger {self.name}: {cause}")
        return ServiceError(
            f"the ledger {self.name} failed: {cause}. Finished trials are safe. When it is back, "
            "run the same command again."
        )


def _transactional(
    work: Callable[Concatenate[Connection, Arguments], Result], write: bool
) -> Callable[Concatenate[Database, Arguments], Result]:
    @wraps(work)
    def call(ledger: Database, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return ledger.run(lambda connection: work(connection, *args, **kwargs), write=write)

    return call


def reads(
    work: Callable[Concatenate[Connection, Arguments], Result],
) -> Callable[Concatenate[Database, Arguments], Result]:
    """Wrap a function of a connection, so that it takes a Database and runs as a transaction."""
    return _transactional(work, write=False)


def writes(
    work: Callable[Concatenate[Connection, Arguments], Result],
) -> Callable[Concatenate[Database, Arguments], Result]:
    """Wrap a function as `reads` does, in a transaction that may change the ledger."""
    return _transactional(work, write=True)


def lock_structure(connection: Connection) -> None:
    """Take the lock for migrating, adding or deleting studies. SQLite's write lock is enough."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_STRUCTURE_LOCK})")


def insert_rows(
    connection: Connection, table: Table, names: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Insert many rows at once, by COPY on PostgreSQL. JSON values must already be text."""
    quote = connection.dialect.identifier_preparer.quote
    target = f"{table.name} ({', '.join(quote(table.c[name].name) for name in names)})"
    cursor = connection.connection.cursor()
    driver_error = connection.dialect.loaded_dbapi.Error
    try:
        if connection.dialect.name == "sqlite":
            values = list(chain.from_iterable(rows))
            marks = f"({', '.join('?' * len(names))})"
            # Only two statements are used, since SQLite takes longer to compile one than to run it.
            for together in (ROWS_PER_STATEMENT, 1):
                size = together * len(names)
                end = len(values) - len(values) % size
                if end:
                    statement = f"INSERT INTO {target} VALUES {', '.join([marks] * together)}"
                    batches = [values[start : start + size] for start in range(0, end, size)]
                    cursor.executemany(statement, batches)
                values = values[end:]
        else:
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
    except driver_error as error:
        raise DBAPIError.instance(None, None, error, driver_error) from None


def now() -> datetime:
    """Return the time in UTC without a zone, which both databases store alike."""
    return datetime.now(UTC).replace(tzinfo=None)


def _engine(address: str) -> Engine:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = URL.create("unreadable")
    if url.get_backend_name() == "sqlite":
        engine = create_engine(url, connect_args={"timeout": 5, "isolation_level": None})
        shared = is_on_network(Path(url.database or "").absolute())
        event.listen(engine, "connect", partial(_prepare_ledger, shared))
        return engine
    if url.get_backend_name() not in ("postgres", "postgresql") or "@" in (url.host or ""):
        raise InputError(
            "WUGLAB_DATABASE_URL should look like postgresql://USER:PASSWORD@HOST:PORT/DATABASE. "
            "Write an @ in the password as %40."
        )
    # The time-outs turn a silent network into an error, which `Database.run` can retry.
    options: dict[str, Any] = {
        "connect_timeout": 5,
        "keepalives_idle": 30,
        "tcp_user_timeout": 60_000,
    }
    options["prepare_threshold"] = None  # PgBouncer may give each transaction another session
    try:
        return create_engine(url.set(drivername="postgresql+psycopg"), connect_args=options)
    except ImportError:
        raise InputError(
            "PostgreSQL needs the extra 'postgres'. In wuglab's folder: pip install '.[postgres]'"
        ) from None


def _prepare_ledger(on_network: bool, connection: Any, _record: Any) -> None:
    connection.execute("PRAGMA page_size = 16384")  # in a new file; models are then stored faster
    connection.execute("PRAGMA cache_size = -16000")  # KB, for the indexes of a large study
    choose_journal(connection, on_network=on_network)
    connection.execute("PRAGMA foreign_keys = ON")


def choose_journal(connection: Any, *, on_network: bool) -> None:
    """Give a new SQLite connection the quickest journal that is safe on its disk."""
    if on_network:  # a write-ahead log needs shared memory, which two machines do not have
        connection.execute("PRAGMA journal_mode = DELETE")
    else:
        connection.execute("PRAGMA journal_mode = WAL")  # readers then never block the driver
        # A power cut may then undo the last commits, which a rerun makes up, but corrupts nothing.
        connection.execute("PRAGMA synchronous = NORMAL")
