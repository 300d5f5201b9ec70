"""Reading volumes, beside each format's Python package."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from timing import BIN, call, median_ms, peak_bytes, report


def write_dicom_series(volume: np.ndarray) -> None:
    import pydicom

    Path("series").mkdir()
    for z, pixels in enumerate(volume):
        image = pydicom.Dataset()
        image.file_meta = pydicom.dataset.FileMetaDataset()
        image.file_meta.TransferSyntaxUID = pydicom.uid.ExplicitVRLittleEndian
        image.is_little_endian, image.is_implicit_VR = True, False
        image.update(
            {
                "SOPClassUID": pydicom.uid.CTImageStorage,
                "SOPInstanceUID": f"1.2.{z + 1}",
                "SeriesInstanceUID": "1.2",
                "Rows": len(pixels),
                "Columns": len(pixels),
                "SamplesPerPixel": 1,
                "PixelRepresentation": 1,
                "PhotometricInterpretation": "MONOCHROME2",
                "BitsAllocated": 16,
                "BitsStored": 16,
                "HighBit": 15,
                "ImageOrientationPatient": [1, 0, 0, 0, 1, 0],
                "ImagePositionPatient": [0, 0, z],
                "RescaleSlope": 1,
                "RescaleIntercept": -1024,
                "PixelData": pixels.tobytes(),
            }
        )
        image.save_as(f"series/{z}.dcm", write_like_original=False)


def readers(side: int) -> None:
    """Each reads an int16 volume of 256 slices into float32. No program's start is counted."""
    import mrcfile
    import nibabel
    import pydicom
    from astropy.io import fits

    volume = np.random.default_rng(1).integers(0, 2000, (256, side, side), dtype=np.int16)
    write_dicom_series(volume)
    for name in "v.nii", "v.nii.gz":
        nibabel.save(nibabel.Nifti1Image(volume.T, np.eye(4)), name)
    fits.writeto("v.fits", volume)
    mrcfile.write("v.mrc", volume)

    def read_series() -> np.ndarray:
        images = sorted(map(pydicom.dcmread, Path("series").iterdir()), key=lambda image: image.ImagePositionPatient[2])
        return np.stack([image.pixel_array + np.float32(image.RescaleIntercept) for image in images])

    peers: dict[str, tuple[str, Callable[[], object]]] = {
        "series": ("pydicom", read_series),
        "v.nii": ("nibabel", lambda: nibabel.load("v.nii").get_fdata(dtype=np.float32)),
        "v.nii.gz": ("nibabel", lambda: nibabel.load("v.nii.gz").get_fdata(dtype=np.float32)),
        "v.fits": ("astropy", lambda: fits.getdata("v.fits").astype(np.float32)),
        "v.mrc": ("mrcfile", lambda: mrcfile.read("v.mrc").astype(np.float32)),
    }
    for source, (peer, read) in peers.items():
        report(side, source, float(call(BIN / "read-bench", source)), **{peer: median_ms(read)})
        peak = peak_bytes(BIN / "fftscope-cli", "info", source)
        print(f"{side}  memory: {peak / (4 * volume.size):.2f}x the array", flush=True)
