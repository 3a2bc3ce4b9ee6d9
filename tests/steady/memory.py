"""A process's memory over a long run, and whether it has stopped growing."""

import psutil

SLACK = 48  # MiB by which the end of a run may exceed its middle: caches and the history fluctuate


def resident_mib(pid=None):
    """The memory that a process holds now."""
    return psutil.Process(pid).memory_info().rss // 2**20


def has_levelled_off(samples):
    """Whether the last quarter of a run needed little more than the most before it."""
    end = len(samples) * 3 // 4
    return max(samples[end:]) <= max(samples[:end] or samples) + SLACK
