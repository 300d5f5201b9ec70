"""usage: gpu_streams.py torch|cupy. Transforms on two streams that are rightly kept apart, which `record` must pass."""

import sys


def with_torch() -> None:
    """PyTorch takes a work area for each call from the allocator of its stream."""
    import torch

    inputs = [torch.randn(8, 100003, dtype=torch.complex64, device="cuda") for _ in range(2)]
    streams = [torch.cuda.Stream() for _ in inputs]
    torch.cuda.synchronize()
    for _ in range(10):
        for stream, values in zip(streams, inputs, strict=True):
            with torch.cuda.stream(stream):
                torch.fft.ifft(torch.fft.fft(values))
    torch.cuda.synchronize()


def with_cupy() -> None:
    """CuPy's cached plan has one work area, so each stream waits for the other."""
    import cupy

    inputs = [cupy.random.rand(8, 100003).astype("F") for _ in range(2)]
    streams = [cupy.cuda.Stream(non_blocking=True) for _ in inputs]
    done = cupy.cuda.Stream.null.record()
    for _ in range(10):
        for stream, values in zip(streams, inputs, strict=True):
            with stream:
                stream.wait_event(done)
                cupy.fft.fft(values)
                done = stream.record()
    done.synchronize()


if __name__ == "__main__":
    {"torch": with_torch, "cupy": with_cupy}[sys.argv[1]]()
