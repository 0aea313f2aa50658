"""Takes a model from its weights to a certificate. It needs scikit-learn, which ships the data.

The model is linear, and draws its weights from a normal distribution around the trained ones.
"""

import numpy as np
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression

import pbverify

PRIOR_STD = 1.0  # fixed before the data is seen
DRAWS = 50_000


def main() -> None:
    images, digits = load_digits(return_X_y=True)
    features, is_odd = np.column_stack([images / 16, np.ones(len(digits))]), digits % 2 == 1
    random = np.random.default_rng(0)
    train, test = np.split(random.permutation(len(digits)), [1400])

    # The posterior may see the sample, since the KL pays for that.
    mean = LogisticRegression(C=0.5, fit_intercept=False).fit(features[train], is_odd[train]).coef_[0]
    std = 1 / np.sqrt(1 / PRIOR_STD**2 + 0.05 * (features[train] ** 2).sum(axis=0))
    kl = pbverify.gaussian_kl(mean=mean, std=std, prior_mean=0, prior_std=PRIOR_STD, digits=9)

    # The draws come after the posterior is fixed. Counting their mistakes keeps the risk exact.
    weights = random.normal(mean, std, (DRAWS, len(mean)))
    mistakes = sum(((weights @ x > 0) != y) for x, y in zip(features[train], is_odd[train], strict=True)).sum()
    risk = f"{mistakes}/{DRAWS * len(train)}"
    bound = pbverify.monte_carlo(risk=risk, kl=float(kl), n=len(train), delta="0.04", m=DRAWS, delta_prime="0.01")

    tested = ((weights[:1000] @ features[test].T > 0) != is_odd[test]).mean()
    print(f"Odd or even, by {len(mean)} normal weights with KL {float(kl):.1f}, trained on {len(train)} digits")
    print(f"sampled risk {mistakes / (DRAWS * len(train)):.3f}, test {tested:.3f}")
    print(f"certified at most {np.ceil(1000 * float(bound)) / 1000}, with probability 0.95")


if __name__ == "__main__":
    main()
