"""Gaussian mixtures by scikit-learn, VLFeat and Armadillo. Each imports only what it needs.

`cov` holds a matrix for each component, or a vector of variances if the model is diagonal.
"""
import ctypes
import os
import warnings

import numpy as np

from numpy_em import Array, Model

VL_TYPE_DOUBLE = 2
VL_GMM_CUSTOM = 2


class Gaussian:
    """Only scores a model, so that the same code judges every program's answer."""

    def __init__(self, rows: Array, freq: Array | None = None) -> None:
        self.x = rows
        self.freq = freq

    def log_densities(self, model: Model) -> Array:
        densities = []
        for mean, cov in zip(model["mean"], model["cov"]):
            root = np.linalg.cholesky(np.diag(cov) if cov.ndim == 1 else cov)
            white = (self.x - mean) @ np.linalg.inv(root).T
            densities.append(-np.einsum("ij,ij->i", white, white) / 2 - np.log(np.diag(root)).sum())
        return np.array(densities)

    def constant(self) -> float:
        return -self.x.size * np.log(2 * np.pi) / 2


def is_diagonal(model: Model) -> bool:
    return model["cov"].ndim == 2


def address(array: Array) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


def scikit_learn(rows: Array, model: Model, iterations: int | None) -> Model:
    """With no `iterations`, a fit by its defaults, for which `model` gives only the shape."""
    from sklearn.mixture import GaussianMixture
    mixture = GaussianMixture(len(model["weight"]), random_state=0,
                              covariance_type="diag" if is_diagonal(model) else "full")
    if iterations:
        precisions = 1 / model["cov"] if is_diagonal(model) else np.linalg.inv(model["cov"])
        mixture.set_params(tol=0, reg_covar=0, max_iter=iterations, weights_init=model["weight"],
                           means_init=model["mean"], precisions_init=precisions)
    with warnings.catch_warnings(action="ignore"):
        mixture.fit(rows)
    return {"weight": mixture.weights_, "mean": mixture.means_, "cov": mixture.covariances_}


def armadillo(rows: Array, model: Model, iterations: int | None) -> Model:
    """With no `iterations`, a fit by the settings of its manual's example."""
    library = ctypes.CDLL(os.environ["ARMADILLO_PEER"])
    model = {name: values.copy() for name, values in model.items()}
    if not library.learn(address(rows), *rows.shape, len(model["weight"]), is_diagonal(model),
                         iterations or 0, *(address(model[name])
                                            for name in ("weight", "mean", "cov"))):
        raise RuntimeError("Armadillo gave up")
    return model


def vlfeat(rows: Array, model: Model, iterations: int) -> Model:
    """Diagonal models only."""
    vl, size = ctypes.CDLL("libvl.so"), ctypes.c_uint64
    vl.vl_gmm_new.restype = ctypes.c_void_p
    gmm = ctypes.c_void_p(vl.vl_gmm_new(VL_TYPE_DOUBLE, size(rows.shape[1]),
                                        size(len(model["weight"]))))
    names = {"weight": "priors", "mean": "means", "cov": "covariances"}
    for ours, theirs in names.items():
        getattr(vl, f"vl_gmm_set_{theirs}")(gmm, address(model[ours]))
    vl.vl_gmm_set_initialization(gmm, VL_GMM_CUSTOM)
    vl.vl_gmm_set_max_num_iterations(gmm, size(iterations))
    vl.vl_gmm_cluster(gmm, address(rows), size(len(rows)))
    fitted = {}
    for ours, theirs in names.items():
        getter = getattr(vl, f"vl_gmm_get_{theirs}")
        getter.restype = ctypes.POINTER(ctypes.c_double)
        fitted[ours] = np.ctypeslib.as_array(getter(gmm), model[ours].shape).copy()
    vl.vl_gmm_delete(gmm)
    return fitted


PEERS = {"scikit-learn": scikit_learn, "Armadillo": armadillo, "VLFeat": vlfeat}
