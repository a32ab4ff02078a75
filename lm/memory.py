"""How much memory a job may take. Only anonymous memory counts: the system takes back the pages
of a mapped file whenever it needs them."""

import math
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from itertools import product
from pathlib import Path

from lm.errors import LmError, OptionError

LEAST_LIMIT = 100 << 20
_NEGLIGIBLE = 32 << 20
_TIGHT = 4 << 30
_M_ARENA_MAX = -8
_NO_LIMIT = 1 << 62
_OWN_GROUPS = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")
_SIZE = re.compile(r"(\d+\.?\d*|\.\d+) *(?:(%)|([kmgt]?)(?:i?b)?)", re.IGNORECASE)
_HELD = re.compile(r"^(?:anon|shmem|total_rss|total_shmem) (\d+)$", re.MULTILINE)

_limit: ContextVar[float] = ContextVar("limit", default=math.inf)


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
    """Keeps the process to this many bytes, as well as to what is free."""
    token = _limit.set(min(_limit.get(), limit or math.inf))
    if is_tight := ceiling() < _TIGHT or _ulimit("AS") < math.inf:
        # Arrow's allocator, and glibc's for each thread, would each keep a reserve of their own.
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
        _call_glibc("mallopt", _M_ARENA_MAX, 1)
    try:
        yield
    finally:
        _limit.reset(token)
        if is_tight:
            _call_glibc("malloc_trim", 0)


def _call_glibc(function: str, *arguments: int) -> None:
    import ctypes

    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), function):
        getattr(library, function)(*arguments)


def ceiling() -> float:
    """The lowest of the limits on this process, which is quicker to learn than what is free."""
    return min(_limit.get(), _ulimit("DATA"), *(limit for _, limit in _group_limits()))


def held_bytes() -> int:
    import psutil

    used = psutil.Process().memory_info()
    return int(used.rss - getattr(used, "shared", 0))


def free_bytes() -> int:
    """The least of what the machine, control groups, `ulimit -d` and `limited` leave."""
    import psutil

    rooms = [psutil.virtual_memory().available, _limit.get() - held_bytes()]
    rooms += [limit - _held_by(group) for group, limit in _group_limits()]
    return int(min(*rooms, _left_by_ulimit("DATA", "data")))


def free_addresses() -> float:
    """What `ulimit -v` leaves, which a mapped file uses up as memory does."""
    return _left_by_ulimit("AS", "vms")


def _ulimit(name: str) -> float:
    if sys.platform != "linux":  # elsewhere they are missing, or not enforced
        return math.inf
    import resource

    limit = resource.getrlimit(getattr(resource, f"RLIMIT_{name}"))[0]
    return math.inf if limit == resource.RLIM_INFINITY else limit


def _left_by_ulimit(name: str, usage: str) -> float:
    if (limit := _ulimit(name)) < math.inf:
        import psutil

        limit -= getattr(psutil.Process().memory_info(), usage)
    return limit


@cache
def _group_limits() -> list[tuple[Path, int]]:
    """Docker, systemd and Slurm set their limits on this process's group, or on any above it."""
    try:
        memberships = [line.split(":", 2) for line in _OWN_GROUPS.read_text().splitlines()]
    except OSError:
        return []
    found = []
    for _, controllers, path in memberships:
        if not controllers:
            root, files = _GROUPS, ["memory.max", "memory.high"]
        elif "memory" in controllers.split(","):
            root, files = _GROUPS / controllers, ["memory.limit_in_bytes"]
        else:
            continue
        own = Path(path.lstrip("/"))
        for group, file in product((own, *own.parents), files):
            with suppress(OSError, ValueError):  # a container sees only some; "max" is no limit
                found.append((root / group, int((root / group / file).read_text())))
    return [(group, limit) for group, limit in found if limit < _NO_LIMIT]


def _held_by(group: Path) -> int:
    with suppress(OSError):
        return sum(map(int, _HELD.findall((group / "memory.stat").read_text())))
    return held_bytes()


def available_bytes() -> int:
    return int(min(free_bytes(), free_addresses()))


def is_negligible(size: float) -> bool:
    """Not worth the time that it takes to ask what is free."""
    return size <= min(_NEGLIGIBLE, ceiling() / 128)


def fits_in_memory(needed: int) -> bool:
    if is_negligible(needed) or needed <= available_bytes():
        return True
    _call_glibc("malloc_trim", 0)  # what was freed may not have gone back to the system
    return needed <= available_bytes()


def require_memory(needed: int, job: str, advice: str = "use less text") -> None:
    """For a step that cannot go through temporary files: refuses before the system kills it."""
    if not fits_in_memory(needed):
        raise LmError(
            f"{job} needs about {describe_size(needed)} of memory and "
            f"{describe_size(available_bytes())} is free: {advice}"
        )
