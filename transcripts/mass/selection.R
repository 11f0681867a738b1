# Stepwise selection of counts, ridge and generalised least squares
library(MASS)
stepAIC(glm.nb(Days ~ Sex * Age + Eth, quine))$anova
dropterm(loglm(~ (Hair + Eye + Sex)^2, HairEyeColor), test = "Chisq")
select(lm.ridge(Employed ~ ., longley, lambda = seq(0, 0.1, 0.001)))
lm.gls(dist ~ speed, cars, W = 0.5^abs(outer(1:50, 1:50, "-")), inverse = TRUE)$coefficients
