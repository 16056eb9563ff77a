"""Builds and runs a small game against the package."""

import os
from typing import Any

from conan import ConanFile
from conan.errors import ConanException
from conan.tools.build import can_run
from conan.tools.cmake import CMake, cmake_layout


class StanceTest(ConanFile):
    settings: Any = ("os", "arch", "compiler", "build_type")
    generators = ("CMakeToolchain", "CMakeDeps")

    def requirements(self) -> None:
        self.requires(self.tested_reference_str)

    def layout(self) -> None:
        cmake_layout(self)

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def test(self) -> None:
        package = self.dependencies["stance"].package_folder
        if not os.path.exists(os.path.join(package, "share/stance/debuggers/stance.natvis")):
            raise ConanException("The package lacks the debugger files.")
        if can_run(self):
            self.run(os.path.join(self.cpp.build.bindir, "game"), env="conanrun")
