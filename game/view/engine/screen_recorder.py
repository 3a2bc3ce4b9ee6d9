"""Screenshots and recordings of the window. The frame only copies pixels; a thread encodes them."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from PIL import Image

from game.console.files import writing
from game.errors import RefusalError
from game.view.engine.meshes import grab

GIF_RATE = 10  # frames a second
GIF_WIDTH = 640  # pixels, at most
LONGEST_RECORDING = 60  # seconds
_MOST_WAITING = 8  # frames not yet encoded; past this, frames are skipped


@dataclass
class _Recording:
    path: Path
    end: float
    frames: list[Future[Image.Image]] = field(default_factory=list)
    times: list[float] = field(default_factory=list)


class ScreenRecorder:
    def __init__(self, window: Any) -> None:
        self._window = window
        self._encoder = ThreadPoolExecutor(1, "encoder")
        self._writes: list[Future[str]] = []
        self._recording: _Recording | None = None

    @property
    def is_recording(self) -> bool:
        return self._recording is not None

    def snap(self, path: Path) -> None:
        self._writes.append(self._encoder.submit(_write, path, grab(self._window)))

    def record(self, path: Path, seconds: float = LONGEST_RECORDING) -> None:
        if self._recording:
            raise RefusalError(f"{self._recording.path.name} is still being recorded.")
        if seconds > LONGEST_RECORDING:
            raise RefusalError(f"A recording of the window lasts {LONGEST_RECORDING} s at most.")
        self._recording = _Recording(path, time.monotonic() + seconds)

    def stop(self) -> None:
        """End the recording after the next frame."""
        if not self._recording:
            raise RefusalError("Nothing is being recorded.")
        self._recording.end = 0

    def after_frame(self) -> list[str]:
        """Add to the recording, and return a sentence for each file that has been finished."""
        if recording := self._recording:
            now, frames = time.monotonic(), recording.frames
            is_due = not frames or now - recording.times[-1] >= 0.95 / GIF_RATE
            if is_due and (len(frames) < _MOST_WAITING or frames[-_MOST_WAITING].done()):
                first = frames[0] if frames else None
                frames.append(self._encoder.submit(_gif_frame, grab(self._window), first))
                recording.times.append(now)
            if now >= recording.end:
                self._finish_recording()
        finished = [write for write in self._writes if write.done()]
        self._writes = [write for write in self._writes if write not in finished]
        return [write.result() for write in finished]

    def close(self) -> list[str]:
        """Finish every file, and return a sentence for each."""
        self._finish_recording()
        self._encoder.shutdown()
        return [write.result() for write in self._writes]

    def _finish_recording(self) -> None:
        if self._recording and self._recording.frames:
            self._writes.append(self._encoder.submit(_write_gif, self._recording))
        self._recording = None


def _gif_frame(image: Image.Image, first: Future[Image.Image] | None) -> Image.Image:
    """A small copy in 256 colours, as large as the first even if the window has been resized."""
    if first:
        image = image.resize(first.result().size, Image.Resampling.BOX)
    else:
        image.thumbnail((GIF_WIDTH, GIF_WIDTH), Image.Resampling.BOX)
    return image.quantize(256, Image.Quantize.FASTOCTREE)


def _write_gif(recording: _Recording) -> str:
    first, *rest = (frame.result() for frame in recording.frames)
    moments = [*recording.times, recording.times[-1] + 1 / GIF_RATE]
    durations = [round((end - start) * 100) * 10 for start, end in pairwise(moments)]
    return _write(
        recording.path, first, save_all=True, append_images=rest, duration=durations, loop=0
    )


def _write(path: Path, image: Image.Image, **options: Any) -> str:
    try:
        with writing(path) as draft:
            image.save(draft, **options)
    except RefusalError as refusal:
        return str(refusal)
    return f"Saved {path}"
