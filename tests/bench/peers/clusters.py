"""Usage: clusters.py MOST_K FILE...

For each file NUMBER-K.csv, prints the component of each row as scikit-learn's defaults find them:
with K given, and with the K of the lowest BIC.
"""
import sys
from pathlib import Path

import numpy as np
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

threadpool_limits(1)  # threads only slow such small fits
for path in map(Path, sys.argv[2:]):
    x = np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)
    fits = [GaussianMixture(k + 1, random_state=1).fit(x) for k in range(int(sys.argv[1]))]
    given, chosen = fits[int(path.stem.split("-")[1]) - 1], min(fits, key=lambda fit: fit.bic(x))
    print([given.predict(x).tolist(), chosen.predict(x).tolist()])
