# Usage: defaults.R PACKAGE FAMILY FILE K COVARIANCE RUNS
# Prints the log-likelihood that a package reaches with its defaults on each seed, or NaN.
args <- commandArgs(TRUE)
suppressMessages(library(args[1], character.only = TRUE))
family <- args[2]
table <- read.csv(args[3], stringsAsFactors = TRUE)
k <- as.integer(args[4])
tied <- args[5] == "tied"
x <- as.matrix(table)

fits <- list(
  flexmix = function() switch(family,
    binomial = flexmix(cbind(x[, 1], x[, 2] - x[, 1]) ~ 1, data = table, k = k,
                       model = FLXMRglm(family = "binomial")),
    poisson = flexmix(x[, 1] ~ 1, data = table, k = k, model = FLXMRglm(family = "poisson")),
    categorical = flexmix(I(x - 1) ~ 1, data = table, k = k, model = FLXMCmvbinary()))@logLik,
  mclust = function() {
    structure <- strrep(if (tied) "E" else "V", if (ncol(x) == 1) 1 else 3)
    Mclust(x, G = k, modelNames = structure, verbose = FALSE)$loglik
  },
  mixtools = function() {
    if (family == "multinomial") multmixEM(x, k = k)$loglik
    else if (ncol(x) == 1) normalmixEM(x[, 1], k = k, arbvar = !tied)$loglik
    else mvnormalmixEM(x, k = k, arbvar = !tied)$loglik
  },
  poLCA = function() {
    items <- as.formula(sprintf("cbind(%s) ~ 1", paste(names(table), collapse = ",")))
    poLCA(items, table, nclass = k, verbose = FALSE, calc.se = FALSE)$llik
  })

for (seed in seq_len(as.integer(args[6]))) {
  set.seed(seed)
  capture.output(loglik <- tryCatch(fits[[args[1]]](), error = function(failure) NaN))
  cat(sprintf("%.9f\n", loglik))
}
