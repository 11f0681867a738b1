lapply(list(women), lm, formula = weight ~ height)
lapply(1, function(x, ...) match.call(), 2, k = a + b)
fit_any <- function(...) glm(...)
fit_any(am ~ wt, "binomial", mtcars)$call
