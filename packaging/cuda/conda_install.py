"""conda_install.py PREFIX DOWNLOADS SPEC... installs CUDA packages from conda-forge. Needs py-rattler."""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def install(prefix: Path, downloads: Path, specs: list[str]) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    # The solution also holds a whole GCC. nvcc should use the system's, as it does everywhere else.
    cuda = [record for record in records if record.name.normalized.startswith("cuda-")]
    await rattler.install(cuda, prefix, cache_dir=downloads / "packages", show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))
    # Rattler's threads may still be running, and can crash the interpreter as it shuts down.
    os._exit(0)
