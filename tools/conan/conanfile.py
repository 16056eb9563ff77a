"""Stance for Conan 2: conan create tools/conan [-o "stance/*:header_only=False"]"""

import os
import re
from typing import Any

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.cmake import CMake, CMakeToolchain, cmake_layout
from conan.tools.files import copy, load, rmdir, save

TOOL_MODULE = "share/stance/cmake/conan-tool.cmake"
TOOL_MODULE_TEXT = """include(${CMAKE_CURRENT_LIST_DIR}/stance-embed.cmake)
if(NOT TARGET stance::check)
  include(${CMAKE_CURRENT_LIST_DIR}/stance-tool.cmake)
  stance_add_programs(${CMAKE_CURRENT_LIST_DIR}/../../../include)
endif()
"""


class Stance(ConanFile):
    name = "stance"
    description = "State machines for games"
    license = "MIT"
    topics = ("state-machine", "fsm", "gamedev")
    settings: Any = ("os", "arch", "compiler", "build_type")
    options: Any = {"header_only": [True, False]}
    default_options = {"header_only": True}
    implements = ["auto_header_only"]

    def checkout(self) -> str:
        return os.path.join(self.recipe_folder, "..", "..")

    def set_version(self) -> None:
        config = load(self, os.path.join(self.checkout(), "include/stance/core/config.hpp"))
        self.version = ".".join(re.findall(r"#define STANCE_VERSION_\w+ (\d+)", config))

    def export_sources(self) -> None:
        parts = ("CMakeLists.txt", "LICENSE", "include/*", "tools/cmake/*", "tools/debuggers/*",
                 "tools/stance/*")
        for part in parts:
            copy(self, part, self.checkout(), self.export_sources_folder, excludes="*__pycache__*")

    def validate(self) -> None:
        if self.settings.get_safe("compiler.cppstd"):
            check_min_cppstd(self, 20)

    def layout(self) -> None:
        cmake_layout(self)

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        for part in ("TESTS", "EXAMPLES", "TOOL"):
            toolchain.cache_variables["STANCE_BUILD_" + part] = False
        toolchain.generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        if not self.options.header_only:
            cmake.build(target="stance_compiled")

    def package(self) -> None:
        CMake(self).install()
        # Conan writes package files of its own.
        rmdir(self, os.path.join(self.package_folder, "share", "cmake"))
        rmdir(self, os.path.join(self.package_folder, "share", "doc"))
        copy(self, "LICENSE", self.source_folder, os.path.join(self.package_folder, "licenses"))
        save(self, os.path.join(self.package_folder, TOOL_MODULE), TOOL_MODULE_TEXT)
        for library in ("*stance_compiled.a", "*stance_compiled.lib"):
            copy(self, library, self.build_folder, os.path.join(self.package_folder, "lib"),
                 keep_path=False)

    def package_info(self) -> None:
        self.cpp_info.set_property("cmake_target_name", "stance::stance")
        self.cpp_info.set_property("cmake_build_modules", [TOOL_MODULE])
        self.cpp_info.bindirs = []
        if self.options.header_only:
            self.cpp_info.libdirs = []
            return
        self.cpp_info.set_property("cmake_target_aliases", ["stance::compiled"])
        self.cpp_info.libs = ["stance_compiled"]
        self.cpp_info.defines = ["STANCE_COMPILED"]
