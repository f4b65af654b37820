# Usage: clusters.R full|auto MOST_K FILE...
# For each file NUMBER-K.csv, prints the component of each row as mclust finds them with full
# covariances, or with the shape that it chooses by default: with K given, and with the K of the best
# BIC. With no fit, all rows are in one.
args <- commandArgs(TRUE)
suppressMessages(library(mclust))
for (path in args[-(1:2)]) {
  x <- read.csv(path)
  shape <- if (args[1] == "auto") NULL else if (ncol(x) == 1) "V" else "VVV"
  fits <- lapply(seq_len(as.integer(args[2])), function(k) {
    fit <- tryCatch(Mclust(x, G = k, modelNames = shape, verbose = FALSE),
                    error = function(failure) NULL)
    if (is.null(fit)) list(bic = -Inf, classification = rep(1, nrow(x))) else fit
  })
  given <- fits[[as.integer(sub(".*-(.*)\\.csv", "\\1", path))]]
  chosen <- fits[[which.max(sapply(fits, function(fit) fit$bic))]]
  cat(sprintf("[[%s], [%s]]\n", toString(given$classification), toString(chosen$classification)))
}
