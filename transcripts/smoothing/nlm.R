nll <- function(p, x) -sum(dnorm(x, p[1], exp(p[2]), log = TRUE))
fit <- nlm(nll, c(30, 2), x = precip, hessian = TRUE)
str(fit[-3], digits.d = 6)
str(nlm(function(x) 100 * (x[2] - x[1]^2)^2 + (1 - x[1])^2, c(-1.2, 1))[-c(1, 3)], digits.d = 6)
nlm(function(x) structure(sum((x - 1:2)^4), gradient = 4 * (x - 1:2)^3), c(5, 5))
str(nlminb(c(m = 30, s = 2), nll, x = precip)[1:3], digits.d = 6)
nlminb(c(2, 2), function(p) sum((p - c(1, 3))^2), lower = 1.5, upper = 4)$par
