"""How much memory a job may take. Only anonymous memory counts: the system takes back the pages
of a mapped file whenever it needs them."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from lm.errors import LmError, OptionError

LEAST_LIMIT = 128 << 20
_ALWAYS_FITS = 32 << 20  # not worth the time it takes to ask
_OWN_GROUPS = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")
_SIZE = re.compile(r"(\d+\.?\d*|\.\d+) *(?:(%)|([kmgt]?)(?:i?b)?)", re.IGNORECASE)
_HELD = re.compile(r"^(?:anon|shmem|total_rss|total_shmem) (\d+)$", re.MULTILINE)

_limit: ContextVar[int | None] = ContextVar("limit", default=None)


def parse_size(size: int | str) -> int:
    """Bytes, from such as 500M, 1.5G or 80% of the machine's memory."""
    found = _SIZE.fullmatch(str(size).strip())
    if not found:
        raise OptionError(f"the memory limit is a size such as 500M, 2G or 50%, not {size!r}")
    if found[2]:
        import psutil

        unit = psutil.virtual_memory().total / 100
    else:
        unit = 1024 ** " kmgt".index(found[3].lower() or " ")
    if (limit := int(float(found[1]) * unit)) < LEAST_LIMIT:
        raise OptionError(f"the memory limit must be at least {LEAST_LIMIT >> 20}M, not {size}")
    return limit


def describe_size(size: float) -> str:
    return f"{size / 2**30:.2f} GB" if size >= 2**30 else f"{max(size, 0) / 2**20:.0f} MB"


@contextmanager
def limited(limit: int | None) -> Iterator[None]:
    """Keeps the process to this many bytes, and in any case to what is free now."""
    token = _limit.set(min(limit or 1 << 62, held_bytes() + free_bytes()))
    try:
        yield
    finally:
        _limit.reset(token)


def limit_in_force() -> int | None:
    return _limit.get()


def held_bytes() -> int:
    import psutil

    used = psutil.Process().memory_info()
    return int(used.rss - getattr(used, "shared", 0))


def free_bytes() -> int:
    """The least of what the machine, control groups, `ulimit -d` and `limited` leave."""
    import psutil

    rooms = [psutil.virtual_memory().available, *_left_by_groups(), _left_by_ulimit("DATA", "data")]
    if limit := _limit.get():
        rooms.append(limit - held_bytes())
    return int(min(rooms))


def free_addresses() -> float:
    """What `ulimit -v` leaves, which a mapped file uses up as memory does."""
    return _left_by_ulimit("AS", "vms")


def _left_by_ulimit(resource: str, usage: str) -> float:
    import psutil

    if not hasattr(psutil.Process, "rlimit"):
        return math.inf
    process = psutil.Process()
    limit = process.rlimit(getattr(psutil, f"RLIMIT_{resource}"))[0]
    used: int = getattr(process.memory_info(), usage)
    return math.inf if limit == psutil.RLIM_INFINITY else limit - used


def _left_by_groups() -> Iterator[int]:
    """Docker, systemd and Slurm set their limits on this process's group, or on any above it."""
    try:
        memberships = [line.split(":", 2) for line in _OWN_GROUPS.read_text().splitlines()]
    except OSError:
        return
    for _, controllers, path in memberships:
        if not controllers:
            root, files = _GROUPS, ["memory.max", "memory.high"]
        elif "memory" in controllers.split(","):
            root, files = _GROUPS / controllers, ["memory.limit_in_bytes"]
        else:
            continue
        own = Path(path.lstrip("/"))
        for group in (own, *own.parents):
            for file in files:
                with suppress(OSError, ValueError):  # a container sees only some; "max" is none
                    limit = int((root / group / file).read_text())
                    usage = _HELD.findall((root / group / "memory.stat").read_text())
                    yield limit - sum(map(int, usage))


def available_bytes() -> int:
    return int(min(free_bytes(), free_addresses()))


def fits_in_memory(needed: int) -> bool:
    return needed <= _ALWAYS_FITS or needed <= available_bytes()


def require_memory(needed: int, job: str, advice: str = "use less text") -> None:
    """For a step that cannot go through temporary files: refuses before the system kills it."""
    if not fits_in_memory(needed):
        raise LmError(
            f"{job} needs about {describe_size(needed)} of memory and "
            f"{describe_size(available_bytes())} is free: {advice}"
        )
