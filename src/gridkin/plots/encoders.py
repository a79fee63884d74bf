"""GIF and MP4, written a frame at a time."""

import errno
import subprocess
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import imageio_ffmpeg
import numpy as np
from PIL import GifImagePlugin

from gridkin.plots.movie_frames import MovieFrames, Pixels


def write_gif(path: Path, layout: MovieFrames, frames: Iterable[Pixels], speed: float) -> None:
    """Pillow's own `save` keeps every frame until the end."""
    with path.open("wb") as file:
        for index, pixels in enumerate(frames):
            image = layout.image(pixels)
            if index == 0:
                file.writelines(GifImagePlugin.getheader(image, info={"loop": 0, "optimize": False})[0])
            # A delay is whole hundredths of a second, so the rounding is carried from frame to frame.
            hundredths = round(100 * (index + 1) / speed) - round(100 * index / speed)
            parts = GifImagePlugin.getdata(image, duration=10 * hundredths)
            file.writelines(parts)
            parts.clear()  # Pillow's list is in a reference cycle, and would wait for the garbage collector
        file.write(b";")


def write_mp4(path: Path, layout: MovieFrames, frames: Iterable[Pixels], speed: float) -> None:
    """H.264 in the form that browsers and slides play. imageio's own writer does not notice when ffmpeg fails."""
    height, width = layout.size
    options = (
        f"-v error -y -f rawvideo -pix_fmt pal8 -s {width}x{height} -framerate {speed} -i - "
        "-vf scale=out_color_matrix=bt709:flags=neighbor+accurate_rnd,format=yuv420p,"
        "setparams=color_primaries=bt709:color_trc=iec61966-2-1 "
        # With no look ahead and no B-frames, the encoder holds only a few frames however large they are.
        "-c:v libx264 -preset veryfast -crf 16 -x264-params rc-lookahead=0:bframes=0:no-deblock=1 -threads 2 "
        "-movflags +faststart -fflags +bitexact -f mp4"
    )
    colours = np.frombuffer(layout.palette, np.uint8).reshape(256, 3).astype(np.uint32)
    palette = (colours @ np.array([2**16, 2**8, 1], np.uint32) | np.uint32(0xFF000000)).tobytes()
    command = [imageio_ffmpeg.get_ffmpeg_exe(), *options.split(), f"file:{path}"]
    with tempfile.TemporaryFile() as complaints:
        ffmpeg = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=complaints)
        assert ffmpeg.stdin is not None
        try:
            with suppress(BrokenPipeError), ffmpeg.stdin as pipe:  # if it breaks, ffmpeg says why below
                for pixels in frames:
                    pipe.write(pixels.data)
                    pipe.write(palette)
            ffmpeg.wait()
        finally:
            ffmpeg.kill()
            ffmpeg.wait()
        complaints.seek(0)
        if (complaint := complaints.read(2000).decode(errors="replace").strip()) or ffmpeg.returncode:
            if "No space left" in complaint:
                raise OSError(errno.ENOSPC, complaint)
            reason = complaint.splitlines()[0] if complaint else f"exit status {ffmpeg.returncode}"
            raise OSError(f"ffmpeg failed: {reason}")
