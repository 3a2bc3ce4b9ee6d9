"""A process's memory over a long run, and whether it has stopped growing."""

from pathlib import Path

SLACK = 48  # MiB by which the end of a run may exceed its middle: caches and the history fluctuate


def resident_mib(pid="self"):
    """The memory that a process holds now, on Linux."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) // 1024


def has_levelled_off(samples):
    """Whether the last quarter of a run needed little more than the most before it."""
    end = len(samples) * 3 // 4
    return max(samples[end:]) <= max(samples[:end] or samples) + SLACK
