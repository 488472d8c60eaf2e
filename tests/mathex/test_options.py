"""Each option of options.h builds and works, alone and as the only one that is off."""

import re

import pytest

from harness import ROOT, succeed

OPTIONS = re.findall(r"#define MATHEX_(\w+) MATHEX_ALL",
                     (ROOT / "lib/mathex/options.h").read_text())
ALWAYS = {"x = 0.1 + 0.2*3, x": "0.7", "sqrt(16) < 5 && 7 % 4": "3", "0 ? 1 : 341/1023*255": "85",
          "x += 0x10": "16.7", "!3 || -2": "-2"}
NEEDING = {
    "MESSAGES": {},
    "STATEMENTS": {"t = 0; for (i = 0; i < 5; i += 1) { if (i == 3) { continue }; t += i }; t": "7",
                   "n = 3; while (n) { n -= 1 }; n": "0"},
    "LOOPS": {"sum(i, 1, 4, i*i)": "30", "n = 1, while(n < 9, n *= 2)": "16",
              "solve(r, 0, 4, r*r == 9)": "3"},
    "DEFINITIONS": {"f(n) = n < 2 ? 1 : n*f(n-1), f(5)": "120", "$(g, $1 + $2), g(3, 4)": "7"},
    "BITS": {"6 & 3": "2", "1 << 4 | 1": "17", "~5": "-6", "b = 6, b ^= 3": "5"},
    "UNICODE": {"6×7": "42", "單價 = 3": "3"},
    "SUFFIXES": {"4.7k": "4700", "0x1FUL": "31"},
    "FEATURES": {"v = [3, 4], v[1] += 2, v[0]*v[1]": "18"},
    "LIST_ARGUMENTS": {"w = [3, 4], last(u) = u[len(u)-1], last(w)": "4"},
    "TRY": {"try { 1/0 } catch { 7 }": "7"},
    "C_TEXT": {"2 /* two */ * 3": "6", "c = 1; c++; c": "2", "'A'": "65", "7; // seven": "7"},
    "MACHINE_CODE": {},
}
# The texts of these need other options too.
BESIDES = {"LIST_ARGUMENTS": {"FEATURES", "DEFINITIONS"}, "TRY": {"STATEMENTS"}}
BUILDS = {"none": set(),
          **{f"only_{option}": {option, *BESIDES.get(option, ())} for option in OPTIONS},
          **{f"all_but_{option}": set(OPTIONS) - {option} for option in OPTIONS}}
FLAGS = ["-std=c11", "-Wall", "-Wextra", "-Wconversion", "-Werror", f"-I{ROOT}/lib/fxp"]


@pytest.fixture(scope="module")
def fxp(tmp_path_factory):
    library = tmp_path_factory.mktemp("fxp") / "fxp.o"
    succeed(["gcc", *FLAGS, "-r", "-o", library, *ROOT.glob("lib/fxp/*.c")])
    return library


def test_every_option_has_its_texts():
    assert OPTIONS == list(NEEDING)


@pytest.mark.slow
@pytest.mark.parametrize("build", [
    pytest.param(build, marks=[pytest.mark.slow] if on else []) for build, on in BUILDS.items()
])
def test_a_text_works_or_names_the_option_that_it_needs(tmp_path, fxp, build):
    on, program = BUILDS[build], tmp_path / "reply"
    features = [*ROOT.glob("lib/mathex/*/*.c")] if "FEATURES" in on else []
    succeed(["gcc", *FLAGS, "-Ilib/mathex", "-DMATHEX_ALL=0", *(f"-DMATHEX_{o}=1" for o in on),
             "tests/mathex/options/reply.c", "lib/mathex/mathex.c", *features, fxp, "-o", program])

    def replies(texts):
        return dict(zip(texts, succeed([program, *texts]).splitlines(), strict=True))

    assert replies(ALWAYS) == ALWAYS
    for option, texts in NEEDING.items():
        for text, reply in replies(texts).items():
            lacking = "|".join({option, *BESIDES.get(option, ())} - on)
            left_out = rf"syntax at \d+: MATHEX_({lacking}) is left out of this program"
            assert re.fullmatch(left_out if lacking else re.escape(texts[text]), reply), text
    assert "left out" not in replies(["2x"])["2x"]
    says = "MESSAGES" in on
    assert replies(["1 + )", "2 * typo"]) == {
        "1 + )": "syntax at 4: " + "expected a number, a name or '('" * says,
        "2 * typo": "error at 4: " + "unknown variable 'typo'" * says,
    }
