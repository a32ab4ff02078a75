"""Refuses a job that cannot fit, before the system kills it."""

from contextlib import suppress
from pathlib import Path

from lm.errors import LmError

_ALWAYS_FITS = 200 << 20  # not worth the time it takes to ask
_CONTAINER = Path("/sys/fs/cgroup")


def available_bytes() -> int:
    """The least of what the machine, the container and `ulimit -v` leave to this process."""
    import psutil

    process = psutil.Process()
    used = process.memory_info()
    limits = [psutil.virtual_memory().available]
    if hasattr(psutil, "RLIMIT_AS"):
        address_space = process.rlimit(psutil.RLIMIT_AS)[0]
        if address_space != psutil.RLIM_INFINITY:
            limits.append(address_space - used.vms)
    with suppress(OSError, ValueError):  # no container, or one whose limit is "max"
        limits.append(int((_CONTAINER / "memory.max").read_text()) - used.rss)
    return int(min(limits))


def fits_in_memory(needed: int) -> bool:
    return needed <= _ALWAYS_FITS or needed <= available_bytes()


def require_memory(needed: int, job: str, advice: str = "use less text") -> None:
    if not fits_in_memory(needed):
        raise LmError(
            f"{job} needs about {needed / 1e9:.2f} GB of memory and "
            f"{available_bytes() / 1e9:.2f} GB is free: {advice}"
        )
