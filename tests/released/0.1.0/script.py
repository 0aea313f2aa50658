"""A user's program. It prints what it computes, and is run in a copy of its folder."""

import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np

import pbverify
from pbverify.testing import assert_conforms


def command(*words):
    done = subprocess.run([sys.executable, "-m", "pbverify", *words, "--json"], capture_output=True, text=True)
    return done.returncode, json.loads(done.stdout)


def twice(gibbs_risk):
    return 2 * gibbs_risk


checked = pbverify.check("bounds.proof", "means.proof", "doubtful.proof", search=pbverify.Search(budget=0))
print(checked.ok, [(result.name, result.statement, result.derivation) for result in checked.results])
print([(figure.name, figure.verdict) for figure in checked.figures])
print(pbverify.prove("log(x) <= x - 1", ["x > 0"]).statement, pbverify.prove("x^2 >= x").statement)
print(pbverify.judge("Rhat + (KL + log(1/delta) + 1/8)/sqrt(n)").bound)

print(f"{float(pbverify.seeger(0.1, 5, 1000, '0.05', digits=20)):.12f}")
print(f"{float(pbverify.value('split_kl', risk_above=0.1, risk_below=0.7, kl=2, n=500, delta=0.05, mu=0.5)):.12f}")
print(f"{float(pbverify.gaussian_kl(np.array([0.0, 1.0]), 0.5, 0, [1, 2])):.12f}")
print(pbverify.conditioned_prior("1/4,1/4,1/2", [0, 2])[2].exact)

losses = np.array([[0, 1, 0], [0, 0, 1], [1, 0, 0], [0, 0, 0]] * 25)
found = pbverify.certify(losses, "0.05", prior=[0.5, 0.25, 0.25], posterior="1/2,1/2,0", regions=["0,1"])
print(found.n, found.names, found.errors, found.bounds["seeger"], found.best[0].upper)
status, saved = command("certify", "votes.csv", "--label", "label", "--posterior", "posterior.csv")
print(status, saved["names"], [f"{float(Fraction(mass)):.12f}" for mass in saved["posterior"]])
print(saved["bounds"]["mcallester"])

Path("table.csv").write_text("risk,KL/n,n,reported\n.0951,.1383,60000,.3155\n.0204,.0010,30000,2.79%\n")
audit = pbverify.audit("table.csv", "seeger", constants={"delta": "0.025"})
print(audit.ok, [(row.line, row.verdict, row.reported) for row in audit.rows])
print(assert_conforms("vote_factor_two", twice).ok)
try:
    pbverify.kl(2, 0.5)
except pbverify.ArgumentError as error:
    print(type(error).__name__)
