"""PyTorch's tensors that are more than memory, and its machinery under a recording."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fftscope
from fftscope._interception import intercepting

torch = pytest.importorskip("torch")
functional = torch.func if hasattr(torch, "func") else pytest.importorskip("functorch")
needs_compile = pytest.mark.skipif(not hasattr(torch, "compile"), reason="This PyTorch has no compiler.")


@pytest.fixture
def signal(x):
    return torch.from_numpy(x.real.copy())


def tally(recording):
    return recording.verdict, recording.calls, recording.to_dict()["unjudged"]


def test_a_zero_tensor_is_zeros():
    assert fftscope.compare(torch._efficientzerotensor(16)[3:], np.zeros(13, np.float32)).verdict == "identical"


@pytest.mark.filterwarnings("ignore:.*prototype")
def test_a_wrapper_subclass_is_refused(signal):
    with pytest.raises(TypeError, match="only its class MaskedTensor knows"):
        fftscope.compare(torch.masked.masked_tensor(signal, signal > 0), signal)


def test_a_tensor_is_read_inside_grad_and_refused_inside_vmap(signal):
    def loss(values):
        assert fftscope.compare(values * 2, doubled).verdict == "identical"
        return values.sum()

    doubled = signal.numpy() * 2
    functional.grad(loss)(signal)
    with pytest.raises(TypeError, match="inside torch.func.vmap"):
        functional.vmap(lambda row: fftscope.compare(row, row))(signal)


def test_a_tensor_that_was_read_can_still_be_resized(signal):
    with fftscope.record():
        spectrum = torch.fft.fft(signal)
    assert fftscope.compare(spectrum, spectrum)
    assert spectrum.resize_(2 * spectrum.numel()).shape == (2 * signal.numel(),)


def test_threads_out_arguments_and_function_transforms_are_seen_once(signal):
    out = torch.empty(0, dtype=torch.complex64)
    with ThreadPoolExecutor(1) as pool, fftscope.record() as recording:
        pool.submit(torch.fft.rfft2, signal).result()
        assert torch.fft.rfft(signal, out=out) is out
        torch.fft.ifft(out.conj(), out=torch.empty_like(out))
        torch.fft.irfft(out, out=torch.empty_like(signal))
        functional.vmap(torch.fft.fft)(signal)
        functional.grad(lambda values: torch.fft.rfft(values).abs().sum())(signal)
        torch.fft.fft(torch.empty(8, device="meta"))
    assert tally(recording) == ("rounding", 7, 0)


def test_no_bit_changes(signal):
    def results():
        square = signal[:40, :40]
        with torch.inference_mode():
            return torch.linalg.svdvals(square), torch.linalg.eigvalsh(square + square.T), torch.fft.ihfft2(square)

    before = results()
    with fftscope.record():
        assert all(map(torch.equal, results(), before))


def test_a_subclass_sees_only_what_the_program_asks_for(signal):
    seen = []

    class Logging(torch.Tensor):
        @classmethod
        def __torch_function__(cls, function, types, args=(), kwargs=None):
            seen.append(function)
            return super().__torch_function__(function, types, args, kwargs)

    values = signal.as_subclass(Logging)
    with fftscope.record() as recording:
        assert type(torch.fft.rfft(values)) is Logging
    assert (seen, tally(recording)) == ([torch.fft.rfft], ("rounding", 1, 0))


def test_a_replacement_goes_into_the_tensor_and_autograd_goes_on(signal):
    values = signal.clone().requires_grad_()
    with intercepting(lambda call: 2 * call.output.values):
        spectrum = torch.fft.rfft(values, dim=0)
    spectrum.abs().sum().backward()
    assert torch.equal(spectrum, 2 * torch.fft.rfft(signal, dim=0)) and values.grad is not None


def test_pytorch_may_be_imported_inside_the_block(python):
    result = python(
        script="""
        import fftscope
        with fftscope.record() as recording:
            import torch
            torch.fft.fft(torch.full([4], torch.nan))
        print(recording.verdict, recording.caller)
    """
    )
    assert result.stdout == "mismatch <string>:5, in <module>\n", result.stderr


@needs_compile
@pytest.mark.parametrize("backend", ["eager", "aot_eager"])
def test_compiled_code_is_recorded(signal, backend):
    def smooth(values):
        spectrum = torch.fft.rfft(values)
        return torch.fft.irfft(torch.cond(values.sum() > 0, lambda s: s * 2, lambda s: s * 3, (spectrum,)))

    with fftscope.record() as recording:
        result = torch.compile(smooth, fullgraph=True, backend=backend, dynamic=True)(signal)
    assert tally(recording) == ("rounding", 2, 0) and torch.equal(result, smooth(signal))


@needs_compile
def test_the_caller_of_compiled_code_is_the_line_that_runs_it():
    compiled = torch.compile(lambda values: torch.fft.rfft(values) * 2, backend="aot_eager")
    with fftscope.record() as recording:
        compiled(torch.full([4], torch.nan))
    assert recording.caller.startswith("test_torch.py:")


@needs_compile
def test_the_hooks_are_not_compiled_beneath_a_function_that_the_compiler_skips(signal):
    fftpack, graphs = pytest.importorskip("scipy.fftpack"), []

    @torch.compiler.disable(recursive=False)
    def skipped(values):
        return torch.fft.rfft(values), np.fft.rfft(values.numpy()), fftpack.rfft(values.numpy())

    def keeping(graph, _inputs):
        graphs.append(graph)
        return graph

    with fftscope.record() as recording:
        torch.compile(lambda values: skipped(values), backend=keeping)(signal)
    assert (tally(recording), graphs) == (("rounding", 3, 0), [])


@pytest.mark.skipif(not torch.cuda.is_available(), reason="PyTorch has no GPU here.")
def test_a_cuda_graph_is_left_alone_and_a_pinned_tensor_is_read(signal):
    values, graph = signal.cuda(), torch.cuda.CUDAGraph()
    expected = torch.fft.rfft(values)
    with fftscope.record() as recording, torch.cuda.graph(graph):
        spectrum = torch.fft.rfft(values)
    graph.replay()
    assert torch.equal(spectrum, expected) and tally(recording) == ("inconclusive", 1, 1) and "CUDA graph" in recording.text
    assert fftscope.compare(signal.pin_memory(), signal).verdict == "identical"
