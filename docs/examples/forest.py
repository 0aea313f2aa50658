"""Certifies a forest on handwritten digits. It needs scikit-learn, which ships the data.

One part of the data trains the trees, a second gives the certificate, and a third shows the error that it bounds.
"""

import numpy as np
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier

import pbverify


def main() -> None:
    images, digits = load_digits(return_X_y=True)
    labels = digits % 2
    train, held_out, test = np.split(np.random.default_rng(0).permutation(len(labels)), [600, 1400])
    forest = RandomForestClassifier(50, random_state=0).fit(images[train], labels[train])
    predictions = np.column_stack([tree.predict(images) for tree in forest.estimators_])

    # The posterior may see the held-out part, since the KL pays for that. The trees and the prior may not.
    found = pbverify.certify(predictions[held_out], "0.05", label=labels[held_out], optimise="vote_tandem")

    wrong = (predictions[test] != labels[test, None]) @ np.array(found.posterior, dtype=float)
    tested = {"gibbs": wrong.mean(), "vote": (wrong >= 0.5).mean()}
    measured = {"gibbs": found.empirical_risk, "vote": found.empirical_vote_risk}
    print(f"Odd or even, by {found.hypotheses} trees, certified on {found.n} digits and tested on {len(test)}")
    for best in found.best:
        print(
            f"{best.target:<6}held out {float(measured[best.target]):.3f}, test {tested[best.target]:.3f},"
            f" certified at most {np.ceil(1000 * float(best.upper)) / 1000} by {best.theorem}"
        )


if __name__ == "__main__":
    main()
