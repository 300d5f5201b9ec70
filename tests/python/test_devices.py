"""Arrays of other libraries, on each device that this machine has."""

import numpy as np
import pytest

import fftscope


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture(params=["cpu", "cuda"])
def tensor(request, torch, x):
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("PyTorch has no GPU here.")
    return torch.from_numpy(x).to(request.param)


def test_tensors_are_judged_against_the_cpu(torch, tensor):
    on_cpu = torch.fft.fft2(tensor.cpu())
    fftscope.assert_rounding(on_cpu, torch.fft.fft2(tensor.requires_grad_()), input=tensor)
    assert fftscope.compare(on_cpu, torch.fft.fft2(tensor).conj(), input=tensor).at_fault == "b"


def test_views_of_tensors_are_their_values(tensor, x):
    for view, values in (
        (tensor.T[::2], x.T[::2]),
        (tensor.conj(), x.conj()),
        (tensor.conj().imag, -x.imag),
        (tensor[0, 0], x[0, 0]),
    ):
        assert fftscope.compare(view, values).verdict == "identical"


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_half_precision_tensors_keep_their_format(torch, tensor, dtype):
    answer = fftscope.compare(tensor.real.to(getattr(torch, dtype)), tensor.real)
    assert answer.verdict == "rounding" and f" {dtype} " in answer.text


def test_a_tensor_without_values_is_refused(torch):
    for tensor in torch.eye(3).to_sparse(), torch.empty(3, device="meta"):
        with pytest.raises(TypeError, match="no plain values"):
            fftscope.compare(tensor, np.eye(3))


def test_pytorch_is_recorded_with_its_backward_pass(torch, tensor):
    signal = tensor.real.clone().requires_grad_()
    with fftscope.record() as recording:
        torch.fft.irfft2(torch.fft.rfft2(signal, (50, 60), norm="ortho"), (50, 60), norm="forward").sum().backward()
        torch.fft.fftn(signal, dim=(1, 0))
        torch.fft.hfft(torch.fft.ihfft(signal, dim=0), dim=0)
        with torch.inference_mode():
            torch.fft.ifft(tensor)
    assert (recording.verdict, recording.calls, recording.to_dict()["unjudged"]) == ("rounding", 8, 0)


def test_the_spread_of_pytorch_passes_its_device(torch, tensor):
    def propagate(field):
        for _ in range(100):
            field = torch.fft.ifft2(torch.fft.fft2(field)) * torch.exp(0.01j * field.abs() ** 2)
        return field

    spread = fftscope.spread(propagate, tensor.cpu())
    assert fftscope.compare(propagate(tensor.cpu()), propagate(tensor), spread=spread)
    assert not fftscope.compare(propagate(tensor.cpu()), propagate(tensor * 1.01), spread=spread)


def test_cupy(x):
    cupy = pytest.importorskip("cupy")
    values = cupy.asarray(x)
    fftscope.assert_rounding(np.fft.fft2(x.T), cupy.fft.fft2(values.T), input=values.T)
    assert fftscope.compare(values[::-2, 1::3], x[::-2, 1::3]).verdict == "identical"
    assert " float16 " in fftscope.compare(values.real.astype("float16"), x.real).text


def test_jax(x):
    jnp = pytest.importorskip("jax.numpy")
    fftscope.assert_rounding(np.fft.fft2(x), jnp.fft.fft2(x), input=jnp.asarray(x))
    assert " bfloat16 " in fftscope.compare(jnp.asarray(x.real, jnp.bfloat16), x.real).text
