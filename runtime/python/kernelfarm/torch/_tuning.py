"""From a recording to a library, through an installed KernelFarm."""

import json
import os
import shutil
import subprocess
import warnings
from pathlib import Path

import torch

from .._library import Library, load
from ._epilogues import FORMATS, Epilogue
from ._recording import Product, Recording, save_shapes


def tune(recording: Recording, folder: str | os.PathLike[str], **settings: object) -> Library:
    """Sweeps the shipped GEMM spaces on the recorded products and their epilogues, and loads the winners.

    `folder` gets the project, its build tree, a log and the table, `dispatch.json`. Tuning in it again reuses
    what is still current. Keywords are CMake variables, such as KERNELFARM_SAMPLE=40. Products that were
    recorded on the CPU get an emulated table.
    """
    products = recording.tunable()
    devices = {product.device for product in products}
    if len({device.type for device in devices}) > 1:
        raise ValueError("products were recorded both on the CPU and on a GPU, and a table is for one target")
    device = min(devices, key=str)

    folder = Path(folder).absolute()
    project, build, log = folder / "project", folder / "build", folder / "tuning.log"
    project.mkdir(parents=True, exist_ok=True)
    if not (project / "CMakeLists.txt").exists():
        shutil.copyfile(Path(__file__).with_name("tuning.cmake"), project / "CMakeLists.txt")
    recording.save(project / "problems.json")
    _save_epilogues(products, project / "epilogues")
    variables = {
        # CMake also looks in the environment's CMAKE_PREFIX_PATH, and beside the programs on the PATH.
        "CMAKE_PREFIX_PATH": _own_prefix(),
        "KERNELFARM_ARCH": "emu-gfx942" if device.type == "cpu" else "",
        "KERNELFARM_DATATYPES": ",".join(sorted({FORMATS[product.dtype] for product in products})),
        "KERNELFARM_LAYOUTS": ",".join(sorted({product.layout for product in products})),
        "KERNELFARM_REQUIRE_GPU": "ON",
        **settings,
    }
    definitions = [f"-D{name}={value}" for name, value in variables.items()]
    jobs = str(len(os.sched_getaffinity(0)))

    log.write_bytes(b"")
    _require(log, "cmake", "-S", project, "-B", build, "-G", "Ninja", *definitions)
    _require(log, "cmake", "--build", build, "--parallel", jobs)
    # The finals run on the first GPU, and would take this process's context there for a disturbance.
    idle = f"KERNELFARM_IDLE_CALLER={int(torch.device('cuda', 0) in devices)}"
    ctest = ("ctest", "--test-dir", str(build), "--parallel", jobs, "--output-on-failure")
    all_passed = _succeeds(log, "env", idle, *ctest)
    _require(log, build / "bin" / "kernelfarm", "export", build, "--output", folder / "dispatch.json")
    if not all_passed:
        warnings.warn(f"some instances failed, and are not in the table: see {log}", stacklevel=2)
    return load(folder / "dispatch.json", device.index)


def _save_epilogues(products: list[Product], folder: Path) -> None:
    """Leaves a folder for each epilogue, with its shapes and a gemm_fused that has it for a default."""
    epilogues = {
        "_".join(each.epilogue.words()): each.epilogue for each in products if each.epilogue != Epilogue()
    }
    for stale in folder.glob("*"):
        if stale.name not in epilogues:
            shutil.rmtree(stale)
    for name, epilogue in epilogues.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        parameters = {key: [value] for key, value in epilogue._asdict().items()}
        family = {"name": f"gemm_{name}", "extends": "gemm_fused", "parameters": parameters}
        (folder / name / "family.json").write_text(json.dumps(family) + "\n", encoding="utf-8")
        save_shapes([each for each in products if each.epilogue == epilogue], folder / name / "problems.json")


def _own_prefix() -> str:
    """Gives PREFIX where this package is PREFIX/lib/python/kernelfarm of an installed KernelFarm."""
    prefix = (Path(__file__).parent / "../../../..").resolve()
    return str(prefix) if (prefix / "share/kernelfarm").is_dir() else ""


def _succeeds(log: Path, *command: str | Path) -> bool:
    with log.open("ab") as output:
        return subprocess.run(command, stdout=output, stderr=subprocess.STDOUT, check=False).returncode == 0


def _require(log: Path, *command: str | Path) -> None:
    if not _succeeds(log, *command):
        ending = "\n".join(log.read_text(encoding="utf-8", errors="replace").splitlines()[-30:])
        raise RuntimeError(f"tuning failed at `{command[0]} {command[1]}`. The end of {log}:\n{ending}")
