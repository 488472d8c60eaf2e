"""The libraries build in other people's projects."""

import shutil

import pytest
from harness import ROOT, run, succeed
from releasing import CONSUMER, STRICT, cmake, cmake_install, files_under, needs_git, tarball


@pytest.mark.slow
def test_clang_and_cxx_with_two_folders_copied_out(tmp_path):
    for library in ("fxp", "mathex"):
        shutil.copytree(ROOT / "lib" / library, tmp_path / library)
    cmake(CONSUMER, tmp_path / "build", f"-DFOLDER={tmp_path}/mathex", f"-DCMAKE_C_FLAGS={STRICT}",
          "-DCMAKE_C_COMPILER=clang", "-DCMAKE_CXX_COMPILER=clang++")
    assert succeed([tmp_path / "build/bill"]) == "60.97\n"


@pytest.mark.slow
@needs_git
def test_a_parent_project_builds_what_it_links_and_installs_ours_only_if_it_asks(tmp_path):
    build = tmp_path / "build"
    cmake_install(CONSUMER, build, tmp_path / "plain", f"-DARCHIVE={tarball()}",
                  f"-DCMAKE_C_FLAGS={STRICT}")
    assert succeed([build / "bill"]) == "60.97\n"
    assert files_under(tmp_path / "plain") == ["bin/bill"]
    assert {path.name for path in build.rglob("*.a")} == {"librvcalc_fxp.a", "librvcalc_mathex.a"}

    cmake_install(CONSUMER, build, tmp_path / "asked", "-DRVCALC_INSTALL=ON")
    assert "lib/librvcalc_store.a" in files_under(tmp_path / "asked")


@pytest.mark.slow
@pytest.mark.parametrize("library", ["fxp", "mathex", "store"])
def test_linking_a_library_raises_an_older_c_to_c11(tmp_path, library):
    (tmp_path / "main.c").write_text("int main(void) { return __STDC_VERSION__ < 201112; }\n")
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.14)
        project(older LANGUAGES C)
        set(CMAKE_C_STANDARD 99)
        add_subdirectory("{ROOT}" rvcalc)
        add_executable(main main.c)
        target_link_libraries(main PRIVATE rvcalc::{library})
    """)
    cmake(tmp_path, tmp_path / "build")
    assert run([tmp_path / "build/main"]).returncode == 0


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_cxx_can_include_every_public_header(compiler):
    names = ("fxp", "mathex", "coro", "flash_store", "flash_journal")
    source = "".join(f'#include "{name}.h"\n' for name in names)
    result = run([
        compiler, "-std=c++11", "-Wpedantic", *STRICT.split(), "-fsyntax-only", "-xc++", "-",
        "-Ilib/fxp", "-Ilib/mathex", "-Ilib/coro", "-Ilib/store",
    ], input=source)
    assert result.returncode == 0, result.stderr
