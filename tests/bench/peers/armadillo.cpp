// Armadillo's Gaussian mixtures, for gaussian.py to call.
#include <armadillo>

namespace {

// With no iterations given, it starts from k-means, as the example in Armadillo's manual does.
template <class Mixture, class Covariances>
bool fit(Mixture &mixture, const arma::mat &data, int iterations, arma::rowvec &weights,
         arma::mat &means, const Covariances &covariances) {
    const double variance_floor = 1e-10;
    mixture.set_params(means, covariances, weights);
    bool fitted = iterations > 0 ? mixture.learn(data, means.n_cols, arma::eucl_dist,
                                                 arma::keep_existing, 0, iterations, 0, false)
                                 : mixture.learn(data, means.n_cols, arma::maha_dist,
                                                 arma::random_subset, 10, 5, variance_floor, false);
    weights = mixture.hefts;
    means = mixture.means;
    return fitted;
}

} // namespace

// The three parameter arrays hold the start, and are overwritten with the fit.
extern "C" int learn(double *rows, int n, int d, int k, int diagonal, int iterations,
                     double *weight, double *mean, double *cov) {
    arma::mat data(rows, d, n, false, true), means(mean, d, k, false, true);
    arma::rowvec weights(weight, k, false, true);
    if (diagonal) {
        arma::gmm_diag mixture;
        arma::mat variances(cov, d, k, false, true);
        bool fitted = fit(mixture, data, iterations, weights, means, variances);
        variances = mixture.dcovs;
        return fitted;
    }
    arma::gmm_full mixture;
    arma::cube covariances(cov, d, d, k, false, true);
    bool fitted = fit(mixture, data, iterations, weights, means, covariances);
    covariances = mixture.fcovs;
    return fitted;
}
