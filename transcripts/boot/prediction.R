# Extra positions for prediction, and influence values without a bootstrap.
library(boot)
wait <- c(4, 9, 2, 14, 6, 7, 3)
set.seed(2)
errors <- boot(wait, function(x, i, j) c(gap = mean(x[i]) - x[j]), 40, m = 1)
head(errors$pred.i, 3)
norm.ci(errors)
empinf(data = wait, statistic = function(x, w) sum(x * w), stype = "w")
empinf(data = wait, statistic = function(x, i) var(x[i]), stype = "i")
round(empinf(boot(wait, function(x, i) mean(x[i]), 40)), 3)

# A variance that is given replaces that of the replicates.
both <- boot(wait, function(x, i) c(mean(x[i]), var(x[i]) / 7), 499)
boot.ci(both, type = c("norm", "stud"), var.t0 = 2)
boot.ci(both, type = "norm", h = log)
corr(data.frame(wait, order = 1:7))
tsboot(wait, mean, 20, l = 2, sim = "fixed", orig.t = FALSE)
