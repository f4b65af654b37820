# Usage: squarem.R FAMILY FILE START...
# Prints SQUAREM's passes and its log-likelihood for two components. START is the first weight,
# then both rates, or both means and both variances.
args <- commandArgs(TRUE)
table <- read.csv(args[2])
x <- table[[1]]
freq <- if (ncol(table) > 1) table[[2]] else rep(1, length(x))
poisson <- args[1] == "poisson"

joint <- function(theta) {
  part <- function(k) if (poisson) dpois(x, theta[1 + k]) else dnorm(x, theta[1 + k], sqrt(theta[3 + k]))
  cbind(theta[1] * part(1), (1 - theta[1]) * part(2))
}

step <- function(theta) {
  both <- joint(theta)
  posterior <- freq * both / rowSums(both)
  sizes <- colSums(posterior)
  means <- colSums(posterior * x) / sizes
  c(sizes[1] / sum(sizes), means, if (!poisson) colSums(posterior * x^2) / sizes - means^2)
}

deviance <- function(theta) -sum(freq * log(rowSums(joint(theta))))

fit <- suppressWarnings(SQUAREM::squarem(as.numeric(args[-(1:2)]), step, deviance,
                                         control = list(tol = 1e-8)))
cat(fit$fpevals, sprintf("%.9f", -fit$value.objfn), "\n")
