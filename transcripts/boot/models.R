# Resampling regressions and time series; cross-validation
library(boot)
rf <- function(formula, data, indices) summary(lm(formula, data=data[indices,]))$r.square
set.seed(1); r <- boot(data=mtcars, statistic=rf, R=300, formula=mpg~wt+disp); r
boot.ci(r, type="bca")
boot.ci(r, conf=.975, type=c("perc","norm"))
quantile(r$t, c(.025,.975)); r$t0; head(boot.array(r)[,1:5], 2)
set.seed(1); cv.glm(mtcars, glm(mpg ~ wt, data=mtcars), K=7)$delta
cv.glm(mtcars, lm(mpg ~ wt, data=mtcars))$delta
str(cv.glm(cars, glm(dist ~ speed, data=cars))[1:3])
set.seed(4); tsboot(lynx, mean, R=50, l=10, sim="fixed")
set.seed(4); tsboot(lynx, mean, R=50, l=10, sim="geom")
set.seed(1); tsboot(1:10, function(x) x, R=3, l=3, sim="geom")$t
set.seed(1); tsboot(lh, mean, R=3, sim="model", ran.gen=function(x, n, a) rnorm(n))
str(glm.diag(glm(am ~ wt, binomial, mtcars)))
