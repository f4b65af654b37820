# Usage: clusters.R MOST_K FILE...
# For each file NUMBER-K.csv, prints the component of each row as mclust finds them with full
# covariances: with K given, and with the K of the best BIC. With no fit, all rows are in one.
args <- commandArgs(TRUE)
suppressMessages(library(mclust))
for (path in args[-1]) {
  x <- read.csv(path)
  fits <- lapply(seq_len(as.integer(args[1])), function(k) {
    fit <- tryCatch(Mclust(x, G = k, modelNames = if (ncol(x) == 1) "V" else "VVV", verbose = FALSE),
                    error = function(failure) NULL)
    if (is.null(fit)) list(bic = -Inf, classification = rep(1, nrow(x))) else fit
  })
  given <- fits[[as.integer(sub(".*-(.*)\\.csv", "\\1", path))]]
  chosen <- fits[[which.max(sapply(fits, function(fit) fit$bic))]]
  cat(sprintf("[[%s], [%s]]\n", toString(given$classification), toString(chosen$classification)))
}
