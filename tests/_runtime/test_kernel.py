import shutil
from pathlib import Path

import permclass
from tests.helpers import run_python

HEAVY = "[name for name in ('numba', 'scipy', 'sympy', 'networkx', 'matplotlib') if name in sys.modules]"


def test_small_questions_load_nothing_heavy():
    code = f"""
import sys, permclass as pc
print(pc.Perm("3 1 4 10 5 9 2 6 8 7").contains("2413"), pc.Av("2-41-3", "3-14-2").counts(7)[-1], pc.Av("1324").count(7))
print(pc.Av("231").unrank(5, 41), len(pc.Av("231").array(5)), pc.Perm("2413").is_simple(), pc.Perm("2413").find("21"))
print(pc.Av("132").count(4, method="merge"), pc.Perm.identity(300).contains("132"), {HEAVY})"""
    assert run_python(code, PYTHONWARNINGS="error").splitlines() == [
        "True 2074 2762",
        "54321 42 True (1, 2)",
        "14 False []",
    ]


def test_a_loop_of_small_questions_gets_compiled():
    code = f"import sys, permclass as pc\nfor _ in range(200): pc.Perm('2413').contains('21')\nprint({HEAVY}[0])"
    assert run_python(code) == "numba"


def test_the_cache_notices_a_change_in_another_file(tmp_path):
    package = tmp_path / "permclass"
    shutil.copytree(Path(permclass.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    header = "from permclass._runtime.kernel import kernel\n"
    (package / "_kernels_caller.py").write_text(
        f"{header}from permclass._kernels_callee import callee\n@kernel\ndef caller(): return callee()\n"
    )
    code = f"""
import sys; sys.path.insert(0, {str(tmp_path)!r})
from permclass._kernels_caller import caller
print(caller(), len(caller.loaded.stats.cache_hits))"""
    outputs = []
    for value in (1, 1, 22):
        (package / "_kernels_callee.py").write_text(f"{header}@kernel\ndef callee(): return {value}\n")
        outputs.append(run_python(code))
    assert outputs == ["1 0", "1 1", "22 0"]


def test_kernels_run_where_nothing_can_be_cached():
    code = """
import numba.core.caching
numba.core.caching.CacheImpl._locator_classes = []
from permclass._runtime._kernels_bits import lowest_bit
print(lowest_bit(40), lowest_bit.loaded.stats.cache_path)"""
    assert run_python(code) == "3 None"
