# Usage: mclust.R choose|test FILE
# Prints the highest BIC of all shapes and K up to 9, with mclust's sign; or the likelihood ratio
# statistic of 2 components against 1, after the bootstrap tests up to 3.
args <- commandArgs(TRUE)
suppressMessages(library(mclust))
x <- read.csv(args[2])
set.seed(1)
cat(sprintf("%.9f\n", switch(args[1],
  choose = Mclust(x, G = 1:9, verbose = FALSE)$bic,
  test = mclustBootstrapLRT(x, "VVV", nboot = 999, maxG = 2, verbose = FALSE)$obs[1])))
