"""Has CMake build the package's compiled parts. MILLIARD_BUILD_DIR names a build folder that is configured already."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent


def configured(build: Path) -> Path:
    options = ["-DCMAKE_BUILD_TYPE=Release", "-DBUILD_TESTING=OFF", f"-DPython_EXECUTABLE={sys.executable}",
               "-DMILLIARD_REQUIRE_PYTHON=ON", *(["-GNinja"] if shutil.which("ninja") else [])]
    if strictness := os.environ.get("MILLIARD_WERROR"):
        options.append(f"-DMILLIARD_WERROR={strictness}")
    if importlib.util.find_spec("pybind11"):
        import pybind11
        options.append(f"-Dpybind11_DIR={pybind11.get_cmake_dir()}")
    # What an earlier run found may have lain in an environment of pip's that is gone.
    subprocess.run(["cmake", "--fresh", "-S", ROOT, "-B", build, *options], check=True)
    return build


class BuildWithCMake(build_ext):  # type: ignore[misc]
    def build_extension(self, extension: Extension) -> None:
        given = os.environ.get("MILLIARD_BUILD_DIR")
        build = Path(given).resolve() if given else configured(ROOT / "build" / f"wheel-{sys.implementation.cache_tag}")
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
        subprocess.run(["cmake", "--build", build, "--parallel", jobs, "--target", "python_package"], check=True)

        built, module = build / "python" / "milliard", Path(self.get_ext_fullpath(extension.name))
        if not (built / module.name).exists():
            sys.exit(f"{build} is for another Python: it has no {module.name}")
        shutil.rmtree(module.parent / "bin", ignore_errors=True)
        shutil.copytree(built / "bin", module.parent / "bin")
        shutil.copy(built / module.name, module)


setup(version=re.findall(r"project\(Milliard VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
      ext_modules=[Extension("milliard._native", [])], cmdclass={"build_ext": BuildWithCMake})
