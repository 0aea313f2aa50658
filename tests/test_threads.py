"""Calls from several threads at once, in a new process, where nothing has been loaded yet."""

import subprocess
import sys

SCRIPT = """
import gc, sys
from concurrent.futures import ThreadPoolExecutor
import flint, mpmath, pbverify

def settings():
    return flint.ctx.prec, mpmath.mp.prec, sys.getrecursionlimit(), gc.get_threshold(), gc.isenabled()

CALLS = [
    lambda: pbverify.prove("kl(q, p) <= (p - q)^2/(p*(1 - p))", ["0 < q < 1", "0 < p < 1"]).to_json(),
    lambda: pbverify.judge("Rhat + (KL + log(1/delta) + 1/8)/sqrt(n)").to_json(),
    lambda: pbverify.judge("Rhat + sqrt((KL + log(2*sqrt(n)/delta))/(3*n))").to_json(),
    lambda: [pbverify.seeger("0.1", k, 1000, "0.05", digits=5 + 9 * k).to_json() for k in range(40)],
    lambda: pbverify.check_text("use learning\\ntheorem t\\nfix P, Q << P\\nKL(Q, P) <= 1\\nproof\\nqed").to_json(),
    lambda: pbverify.prove("x*y*z <= (x^3 + y^3 + z^3)/3", ["x > 0", "y > 0", "z > 0"]).to_json(),
    lambda: [pbverify.xi(n, digits=300).to_json() for n in range(1, 60)],
    lambda: pbverify.check_text("lemma d\\nfix x\\nx = x\\nproof\\nderive (x + 1)^2\\nqed").to_json(),
]
flint.ctx.prec, mpmath.mp.prec = 77, 91
before = settings()
sys.setswitchinterval(1e-4)
with ThreadPoolExecutor(4) as threads:
    together = list(threads.map(lambda call: call(), CALLS * 2))
assert settings() == before
assert together == [call() for call in CALLS] * 2
print(*[found["statement"] for found in together[:3]])
"""


def test_threads_get_the_answers_of_one_and_leave_the_callers_settings_alone():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stdout, done.stderr) == (0, "proved proved refuted\n", "")
